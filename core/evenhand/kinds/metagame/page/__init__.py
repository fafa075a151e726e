"""The report of a metagame. Balance studies of one use its parts too."""
