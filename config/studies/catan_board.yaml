# Terrain, numbers and ports only change places, and no 6 or 8 is laid beside another.
title: A Catan board with even seats
kind: balance
game: catan
objectives:
  seat_balance: {bot: planner, at_most: 50%}  # of the fixed map's gap
  touching_reds: {at_most: 0}
optimizer: {name: nsga2, population: 24, evaluations: 240, mutations: 2}
games: 600
search: {growth: 3}
fresh_games: 5000
final_games: 30000
compare_bots: [heuristic]
