"""Comparisons, ratings and regression."""
