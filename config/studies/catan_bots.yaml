title: Catan's bots
kind: tournament
game: catan
bots: [random, heuristic, triggers, planner]
games: 50
