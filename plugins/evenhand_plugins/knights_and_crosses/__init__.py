"""Knights and Crosses."""
