title: Playtest of the animals deck
kind: playtest
game: top_trumps
