"""Level files. Each reader turns its format into the same plain mapping, which `parsing` checks."""
