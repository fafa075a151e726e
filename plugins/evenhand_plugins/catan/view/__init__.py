"""Catan for people: in words, as data for traces, and as pictures."""
