"""The report of a playtest."""
