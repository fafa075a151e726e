"""The game and bot protocol, random streams, the two drivers and traces."""
