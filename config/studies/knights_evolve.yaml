title: "Knights and Crosses: evolving the evaluator"
kind: evolve
game: knights_and_crosses
rounds: 5
games: 10
fresh_games: 5000
