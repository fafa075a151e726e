# The closest games that a search finds within 60 million: a few minutes on one core.
title: A deck for close games
kind: balance
game: top_trumps
rules: {cards: 30, categories: 6, players: 2, window: 3, rounds: 15}
objectives:
  dominated_pairs: {at_most: 0}
  fairness: {smart: greedy, dummy: random, at_least: 0.4, enough: 0.45, games: 15}
  # Past its target, closeness is the only objective that still earns credit.
  closeness: {bot: greedy, at_most: 0.32}
  category_use: {bot: greedy, at_least: 0.8, enough: 0.8}
optimizer: {name: nsga2, population: 40, evaluations: 140000, mutations: 7}
search: {growth: 8}
games: 100
seed: 1
