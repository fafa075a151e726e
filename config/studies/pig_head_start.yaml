# A game with no design is balanced by tuning its rules options.
title: A fair head start in Pig
kind: balance
game: pig
tune:
  head_start: {low: 0, high: 20}
objectives:
  seat_balance: {bot: "hold:at=20", at_most: 0.02}
optimizer: {population: 12, evaluations: 200}
games: 2000
fresh_games: 200000
final_games: 200000
