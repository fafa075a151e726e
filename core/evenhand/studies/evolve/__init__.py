"""The evolve study: a genetic algorithm over a bot's declared parameters."""
