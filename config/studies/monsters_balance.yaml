title: "Monsters of Darwin: even elements and seats"
kind: balance
game: monsters_of_darwin
optimizer: {population: 50, evaluations: 5000}
games: 200
fresh_games: 10000
final_games: 50000
