"""The tournament study: a round robin, with ratings."""
