"""The processes that run the Snakefile's jobs."""
