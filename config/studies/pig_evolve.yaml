title: When to hold in Pig
kind: evolve
game: pig
bot: hold
opponent: hold:at=12
population: 40
generations: 20
games: 20
