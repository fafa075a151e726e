# Heras and others' experiment, on a correct engine and with 4,000 games for each 10 of theirs.
title: The paper's heuristic bot against three random bots
kind: playtest
game: catan
fixed_seats: true
games: 4000
skills: []
ladder: false
parts: false
bans: false
sweep:
  rules.player_trades: [true, false]
  bots:
    - [heuristic, random, random, random]
    - [random, random, random, heuristic]
