"""A deck-building game."""
