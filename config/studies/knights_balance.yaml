# Evolve bots, measure the cards, edit them, and repeat: about 7M games, in 13 CPU minutes.
title: "Knights and Crosses: even cards and even seats"
kind: balance
game: knights_and_crosses
objectives:
  part_spread: {at_most: 70%, enough: 45%}
  part_strength: {at_least: 50%}
  seat_share: {at_least: 0.47, at_most: 0.53, games: 300}
  draw_rate: {at_most: 120%, games: 300}  # or the cards could be evened by stalling the game
  edits: {}
plausible: true
games: 60
optimizer: {population: 100, evaluations: 120000}
fresh_games: 4000
final_games: 12000
evolve:
  cycles: 12
  designs: 200
  finalists: 3
  bots: 5
  population: 80
  generations: 14
  rivals:
    hand-balanced: {rules: {card_set: hand_balanced}}
