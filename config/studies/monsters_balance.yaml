# Edits move the seats by only a point or so, which takes many games to see. About four minutes.
title: "Monsters of Darwin: even elements and seats"
kind: balance
game: monsters_of_darwin
objectives:
  element_balance: {at_most: 0.03}
  seat_share: {at_least: 0.48, at_most: 0.52}
  edits: {at_most: 10}
plausible: true
games: 400
optimizer: {population: 50, evaluations: 15000}
fresh_games: 30000
final_games: 60000
