"""Where programs import `FaultWarning` from, in order to filter it."""

from evenhand.protocol.faults import FaultWarning

__all__ = ["FaultWarning"]
