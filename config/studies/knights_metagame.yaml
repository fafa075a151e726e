# Players build decks from the first set and six new cards, two of which are broken together.
title: "Knights and Crosses: the decks that players would build"
kind: metagame
game: knights_and_crosses
design: ../designs/knights_expansion.csv
