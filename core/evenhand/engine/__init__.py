"""Playing games: the drivers, compiling, measuring, stepping and traces."""
