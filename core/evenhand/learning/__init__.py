"""A bot that teaches itself any game. docs/learning.md gives the method."""
