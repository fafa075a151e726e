"""The playtest and balance studies of match-3, which go level by level."""
