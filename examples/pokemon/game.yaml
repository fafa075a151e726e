# First run `npm install` in this folder.
format_version: 1
name: pokemon_duel
command: node battle.js
design: team.csv
change:
  Level: {low: 50, high: 100}
noun: [Pokémon, Pokémon]
pool: {size: 1}
