# Parejo and Calle's RQ2.e, by the rules of their text.
title: "RQ2.e: players"
kind: balance
game: top_trumps
rules: {cards: 30, categories: 6, players: 2, window: 3, rounds: 15}
objectives:
  dominated_pairs: {at_most: 0}
  fairness: {smart: greedy, dummy: random, at_least: 0.4}
  closeness: {bot: greedy, at_most: 0.25}
optimizer:
  name: nsga2
  population: 100
  evaluations: 25000
  crossover: 1.0
  crossover_index: 20
  mutation_index: 20
  mutations: 1
# The paper's plain NSGA-II: each design is scored once, on deals of its own, and targets only judge.
search: {common_deals: false, remeasure: false, constraints: false, finalists: front}
games: 30
fresh_games: 1000
final_games: 2500
compare_bots: []
seed: 1
runs: 10
sweep:
  rules.players, rules.rounds: [[2, 15], [4, 8], [6, 5]]
