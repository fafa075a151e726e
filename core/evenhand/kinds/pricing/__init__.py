"""What each card is worth, and what it should cost. Playtests and balance studies share it."""
