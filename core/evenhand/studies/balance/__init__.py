"""The balance study: search for a better design, then measure it on games it has not seen."""
