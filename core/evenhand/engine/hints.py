"""What `library` is to do with some functions, by their names."""

NOT_INLINED: set[str] = set()
"""Names of helpers that stay functions. Numba's own option for this is inherited by their callees,
which would then be compiled twice: once with it and once without."""
SHORT_LOOPS: set[str] = set()
"""Names of entries whose loops end before unrolling or vectors would repay their set-up."""
