"""A duel of creatures and spells."""
