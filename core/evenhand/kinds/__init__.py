"""The built-in kinds of study, a folder each. They register as a plugin's do."""
