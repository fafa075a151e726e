title: Five Pokémon, one on one
kind: metagame
game: game.yaml
games: 300
