kind: balance
game: knights_and_crosses
objectives:
  part_spread: {at_most: 50%}
  part_strength: {at_least: 100%}
  seat_share: {at_least: 0.48, at_most: 0.52, games: 500}
  edits: {}
games: 80
optimizer: {population: 100, evaluations: 100000}
fresh_games: 5000
final_games: 12000
evolve: {cycles: 9, designs: 150, finalists: 4, bots: 3, population: 80, generations: 14, rounds: 3, games: 12, rivals: {hand-balanced: {rules: {card_set: hand_balanced}}}}
