"""Running any kind of study: its plan, its cache, its jobs and its sweeps."""
