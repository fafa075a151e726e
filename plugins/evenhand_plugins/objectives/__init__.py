"""Objectives that serve any game."""
