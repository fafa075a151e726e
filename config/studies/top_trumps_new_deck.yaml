# With no design, a balance study makes one from nothing.
title: A new 30 by 6 deck
kind: balance
game: top_trumps
rules: {cards: 30, categories: 6, players: 2, window: 3, rounds: 15}
objectives:
  dominated_pairs: {at_most: 0}
  fairness: {smart: greedy, dummy: random, at_least: 0.4}
  closeness: {bot: greedy, at_most: 0.5, games: 100}
  category_use: {bot: greedy, at_least: 0.8, games: 100}
bounds:
  "*": {step: 1}
optimizer: {name: nsga2, population: 40, evaluations: 20000}
games: 30
seed: 1
