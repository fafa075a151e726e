"""Running agents that were written for PyCatan. Its names are matched; the code is our own."""
