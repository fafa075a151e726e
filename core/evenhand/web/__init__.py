"""Replays, the play server and its ratings. The browser draws what it is sent; it has no rules."""
