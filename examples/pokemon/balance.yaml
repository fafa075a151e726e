# As Showdown does for its random battles, this evens them out by their levels alone.
title: Levels that make five Pokémon even
kind: balance
game: game.yaml
design: team.csv
objectives:
  choice_gap: {at_most: 0.12}
  edits: {at_most: 4}
budget: 40000
