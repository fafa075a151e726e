"""Match-3."""
