"""The playtest study: the questions that designers ask of every game."""
