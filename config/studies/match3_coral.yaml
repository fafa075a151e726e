# One level's full report.
kind: playtest
game: match3
title: Coral and divers
rules: {level: Coral and divers}
games: 4000
