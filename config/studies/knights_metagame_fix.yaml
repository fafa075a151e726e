# Mend the pool of knights_metagame.yaml. Players rebuild for each edit that is tried.
title: "Knights and Crosses: opening up the metagame"
kind: balance
game: knights_and_crosses
design: ../designs/knights_expansion.csv
objectives:
  top_win_rate: {at_most: 0.56}
  viable_choices: {share: 0.1, at_least: 3}
  must_have_win_rate: {at_most: 0.6}
  edits: {at_most: 5}
plausible: true
search_games: 10000
