"""A search for games that are costly to play: it has a budget in games, and a model."""
