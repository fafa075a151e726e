"""The base game's rules, one part to a file. `game` puts them together."""
