"""Blocks for card games: a design from a sheet, piles, and what follows from who sees them."""
