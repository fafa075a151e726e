title: Pig strategies
kind: tournament
game: pig
bots: [random, "hold:at=10", "hold:at=20", "hold:at=25", "hold:at=35", "hold:at=20,deviation=0.1"]
games: 10000
