# Find small edits that even the cards for two unlike families of bots: about 20 CPU minutes.
title: "Knights and Crosses: even cards, for two kinds of player"
kind: balance
game: knights_and_crosses
objectives:
  part_spread: {bot: "learned:training=1", at_most: 85%, enough: 70%}
  evaluator_spread: {objective: part_spread, bot: evaluator, at_most: 90%, enough: 75%, games: 100}
  # Or the cards could be evened by stalling the game.
  draw_rate: {bot: "learned:training=1", at_most: 125%, games: 80}
  evaluator_draws: {objective: draw_rate, bot: evaluator, at_most: 120%, games: 400}
  edits: {at_most: 4}
plausible: true
games: 20
optimizer: {population: 100, evaluations: 50000}
fresh_games: 800
final_games: 1500
compare_bots: []
evolve:
  cycles: 5
  designs: 120
  finalists: 4
  bots: 3
  rivals:
    hand-balanced: {rules: {card_set: hand_balanced}}
