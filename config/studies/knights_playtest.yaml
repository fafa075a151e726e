title: "Knights and Crosses: which cards are broken?"
kind: playtest
game: knights_and_crosses
games: 20000
part_games: 4000
ladder: false  # a search bot would take longer to compile than the rest takes to play
bans: false
