"""Which functions are copied into their callers. Sizes are in bytes of bytecode."""

import dis
from types import FunctionType

from evenhand.protocol.kernels import members

INLINE_BELOW = 1200
"""Up to this, a call costs more than the copy that inlining makes."""
WITH_CALLEES = 3000
"""Short methods that call one another, layer on layer, would multiply the time to compile."""


def too_deep(cls: type) -> list[FunctionType]:
    """The methods that would be too large, with the others of their class copied into them."""
    methods = {k: v for k, v in members(cls).items() if isinstance(v, FunctionType)}
    sizes: dict[str, int] = {}

    def copied(name: str) -> int:
        code = methods[name].__code__
        if name not in sizes:
            sizes[name] = 0  # a field of another record may have this method's name
            loads = (each for each in dis.get_instructions(code) if each.opname in _LOADS)
            callees = [each.argval for each in loads if each.argval in methods]
            sizes[name] = len(code.co_code) + sum(map(copied, callees))
        is_inlined = len(code.co_code) < INLINE_BELOW and sizes[name] < WITH_CALLEES
        return sizes[name] if is_inlined else 0

    return [method for name, method in methods.items() if not copied(name)]


_LOADS = ("LOAD_METHOD", "LOAD_ATTR")
