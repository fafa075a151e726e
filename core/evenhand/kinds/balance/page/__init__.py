"""The report of a balance study."""
