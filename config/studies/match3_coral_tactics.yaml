# Is the designer's plan, coral before divers, really the better one?
kind: playtest
game: match3
title: Coral first or divers first
rules: {level: Coral and divers}
games: 4000
deviations: [0.2]
sweep:
  rules.tactics: ["coral,specials,divers,points", "divers,specials,coral,points"]
