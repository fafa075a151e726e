# Parejo and Calle's RQ1 as their program plays it. docs/paper.md lists the differences.
title: "RQ1, as the authors' program plays it"
kind: balance
game: top_trumps
rules: {cards: 30, categories: 6, players: 2, window: 3, rounds: 15, unplayed: top, end_when_all_played: true}
objectives:
  dominated_pairs: {at_most: 0}
  fairness: {smart: published_greedy, dummy: published_random, rotate: false, at_least: 0.4}
  closeness: {bot: published_random, at_most: 0.25}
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
runs: 30
