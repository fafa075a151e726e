# Tunes the twelve sample levels to a curve that eases off before its last climb.
kind: balance
game: match3
title: Twelve match-3 levels, tuned to a curve
curve: [90%, 70%, 50%, 65%, 35%]
