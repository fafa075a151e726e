# Kilograms and years cannot be compared as raw numbers, so this deck needs `rank` bots.
title: The animals deck
kind: balance
game: top_trumps
design: ../designs/animals.csv
rules:
  lower_wins: [Gestation (days)]
objectives:
  dominated_pairs: {at_most: 0}
  closeness: {bot: rank, at_most: 82%}
  fairness: {smart: rank, dummy: random, at_least: 0.4, games: 10}
  category_use: {bot: rank, at_least: 0.8}
  edits: {at_most: 15}
plausible: true  # an elephant must stay an elephant
rule_changes: 2
locked:
  - [Cheetah, Top speed (km/h)]
optimizer: {population: 120, evaluations: 12000}
games: 200
fresh_games: 10000
final_games: 40000
seed: 1
