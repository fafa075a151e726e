"""The effect language: from a card's text to its meaning, and back."""
