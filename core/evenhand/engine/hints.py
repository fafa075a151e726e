"""How some functions are to be compiled, by their names."""

NOT_INLINED: set[str] = set()
"""Names of helpers that stay functions. Numba's own option for this is inherited by their callees,
which would then be compiled twice: once with it and once without."""
UNLOCKED: set[str] = set()
"""Names of entries that let go of Python's lock."""
SHORT_LOOPS: set[str] = set()
"""Names of entries whose loops end before unrolling or vectors would repay their set-up."""
