"""The conformance kit, as `evenhand verify` runs it and as pytest tests.

from evenhand.testing import conformance

test_my_game = conformance("my_game")
"""

from evenhand.testing.kit import conformance

__all__ = ["conformance"]
