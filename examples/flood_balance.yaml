# Finds the wall and the depth at which the team wins the 60% that the game names.
kind: balance
game: flood.py
tune:
  wall: {low: 8, high: 14}
  depth: {low: 6, high: 10}
games: 300
optimizer: {population: 12, evaluations: 120}
fresh_games: 3000
final_games: 10000
