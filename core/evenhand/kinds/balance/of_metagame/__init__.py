"""A balance study whose objectives read the metagame."""
