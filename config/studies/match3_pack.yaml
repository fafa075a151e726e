# Rates the twelve sample levels: 1,000 runs of each at four skill levels.
kind: playtest
game: match3
title: The difficulty curve of twelve match-3 levels
