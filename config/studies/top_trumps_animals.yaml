# Kilograms and years cannot be compared as raw numbers, so this deck needs `rank` bots.
title: The animals deck
kind: balance
game: top_trumps
design: ../designs/animals.csv
rules:
  lower_wins: [Gestation (days)]
objectives:
  dominated_pairs: {at_most: 0}
  fairness: {smart: rank, dummy: random, at_least: 0.4, enough: 0.5}
  closeness: {bot: rank, games: 100}
  category_use: {bot: rank, at_least: 0.8, enough: 0.95, games: 100}
bounds:
  "*": {within: 0.4}  # an elephant must stay an elephant
locked:
  - [Cheetah, Top speed (km/h)]
optimizer: {name: nsga2, population: 40, evaluations: 20000}
games: 30
seed: 1
