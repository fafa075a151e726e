"""Catan's compiled bots."""
