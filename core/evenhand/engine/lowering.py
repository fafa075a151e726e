"""Teaching Numba about records and kernels. This file uses none of its private names."""

from collections.abc import Callable
from functools import cache, partial, wraps
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
)

from evenhand.engine import hints, pointers, sight
from evenhand.engine.inlining import INLINE_BELOW, too_deep
from evenhand.engine.verified import is_checked
from evenhand.loading.provenance import is_users
from evenhand.protocol import search_bot
from evenhand.protocol.kernels import Reach, members
from evenhand.protocol.records import Finder, layout, overwrite
from evenhand.protocol.streams import GOLDEN

_OPTIONS: dict[str, Any] = {
    "strict": False,
    "jit_options": {"forceinline": True, "no_cfunc_wrapper": True},
}
_BYTES = ir.IntType(8).as_pointer()


class _Flags(types.NestedArray):
    """An array of booleans inside a record, for which Numba knows no size."""

    size = 1

    def __init__(self, dtype: Any, shape: tuple[int, ...]) -> None:
        super().__init__(types.int8, shape)
        types.Array.__init__(self, dtype, len(shape), "C", name=f"flags{shape}")


register_model(_Flags)(models.NestedArrayModel)


def renamed(function: Any, suffix: str, **names: Any) -> FunctionType:
    """A copy under a name of its own: cached machine code is linked by name, process-wide."""
    space = function.__globals__ | names if names else function.__globals__
    twin = FunctionType(
        function.__code__, space, function.__name__, function.__defaults__, function.__closure__
    )
    twin.__qualname__ = f"{function.__qualname__}_{suffix}"
    return twin


def _always(implementation: Any) -> Callable[..., Any]:
    if len(implementation.__code__.co_code) >= INLINE_BELOW:
        hints.NOT_INLINED.add(implementation.__qualname__)
    return wraps(implementation)(lambda *args, **kwargs: implementation)


def _teach(register: Callable[..., Callable[..., object]], form: FunctionType, digest: str) -> None:
    file, options = form.__code__.co_filename, _OPTIONS
    if is_checked(file):
        options = options | {"jit_options": options["jit_options"] | {"boundscheck": True}}
    # Numba's own `int` leaves an unsigned number unsigned, so that a difference wraps round.
    names = {"int": np.int64} if is_users(file) and "int" not in form.__globals__ else {}
    register(**options)(_always(renamed(form, digest, **names)))


@cache
def teach_function(function: FunctionType) -> None:
    form = vars(function).get("_compiled_form", function)
    _teach(partial(overload, function), form, Reach(form).digest)


@cache
def record_type(cls: type) -> Any:
    """A Numba type for this class alone, so that its methods can be called on it."""
    plan, digest = layout(cls), Reach(cls).digest
    fields = []
    for name, field in plan.fields.items():
        kind = record_type(field.kind) if field.nested else from_dtype(field.kind)
        if field.shape:
            kind = (_Flags if kind == types.boolean else types.NestedArray)(kind, field.shape)
        fields.append((name, {"type": kind, "offset": plan.offsets[name]}))
    name = f"{cls.__name__}_{digest}"
    body = {
        "mangling_args": (name, ()),
        "reset_size": plan.reset_size,
        "name": property(lambda self: cls.__name__, lambda self, listing: None),  # for messages
        "__repr__": lambda self: cls.__name__,
        "__bool__": lambda self: True,  # Numba takes a record with no fields for no receiver
    }
    family = type(name, (types.Record,), body)
    register_model(family)(models.RecordModel)
    hints.NOT_INLINED.update(f"{method.__qualname__}_{digest}" for method in too_deep(cls))
    for name, value in members(cls).items():
        if isinstance(value, FunctionType):
            _teach(partial(overload_method, family, name), value, digest)
        else:
            overload_attribute(family, name, strict=False)(_constant(value))
    return family(fields, plan.size, True)


def _constant(value: Any) -> Callable[..., Any]:
    return lambda record: lambda record: value


def caster(wanted: tuple[Any, ...]) -> Any:
    """An intrinsic that turns a tuple of addresses and values into one of the wanted types."""

    def cast(typing_context: Any, given: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = cgutils.unpack_tuple(builder, args[0])
            for index, kind in enumerate(wanted):
                if isinstance(kind, types.Record):
                    values[index] = builder.inttoptr(values[index], context.get_value_type(kind))
                elif isinstance(kind, types.Array):
                    # The caller keeps it alive, so its rows need no locked reference counts.
                    model, array = context.data_model_manager[kind], values[index]
                    nobody = cgutils.get_null_value(model.get(builder, array, "meminfo").type)
                    values[index] = model.set(builder, array, nobody, "meminfo")
            return context.make_tuple(builder, signature.return_type, values)

        return types.BaseTuple.from_types(wanted)(given), generate

    return intrinsic(cast)


def instruction(function: Any) -> Callable[[Any], Any]:
    """Define `function` as an intrinsic would, with no wrapper to compile for each type."""

    def register(define: Any) -> Any:
        @wraps(define)
        def signature_of(*kinds: Any) -> Any:
            defined = define(*kinds)
            return defined and defined[0]

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return define(*signature.args)[1](context, builder, args)

        type_callable(function)(lambda context: signature_of)
        lower_builtin(function, types.VarArg(types.Any))(generate)
        return define

    return register


def _copy(target: Any, source: Any, size: int) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], context.get_constant(types.intp, size), 1)
        return args[0]

    return (target(target, source), generate) if target == source else None


@instruction(overwrite)
def _overwrite(target: Any, source: Any) -> Any:
    return _copy(target, source, target.size)


@instruction(pointers.reset)
def _reset(record: Any, blank: Any) -> Any:
    return _copy(record, blank, record.reset_size)


@instruction(pointers.at)
def _at(like: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        return builder.inttoptr(args[1], context.get_value_type(like))

    return like(like, types.int64), generate


@cache
def teach_finder(finder: Finder[Any]) -> None:
    kind = record_type(finder.kind)

    @instruction(finder.at)
    def _find(address: Any) -> Any:
        def generate(context: Any, builder: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(kind))

        return kind(types.int64), generate


@instruction(pointers.word_of)
def _word_of(record: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        words = builder.bitcast(args[0], ir.IntType(64).as_pointer())
        return builder.load(builder.gep(words, [args[1]]))

    return types.int64(record, types.int64), generate


@instruction(pointers.address_of)
def _address_of(record: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], ir.IntType(64))

    return types.int64(record), generate


@instruction(pointers.call)
def _call(function: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        # Numba's own convention, not C's, so that an exception in a bot reaches the caller.
        convention = context.call_conv
        shape = convention.get_function_type(types.int64, (arguments,))
        callee = builder.inttoptr(args[0], shape.as_pointer())
        status, result = convention.call_function(
            builder, callee, types.int64, (arguments,), args[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), generate


@instruction(pointers.copy_bytes)
def _copy_bytes(target: Any, source: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        ends = [builder.inttoptr(end, _BYTES) for end in args[:2]]
        cgutils.raw_memcpy(builder, *ends, args[2], 1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), generate


@intrinsic
def _size_of(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant(types.int64, record.size)

    return types.int64(record), generate


@intrinsic
def _zeroed_words(typing_context: Any, record: Any) -> Any:
    """The address of the bytes that a new game resets, and how many 8-byte words they are."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.bitcast(args[0], ir.IntType(64).as_pointer())
        count = context.get_constant(types.int64, record.reset_size // 8)
        return context.make_tuple(builder, signature.return_type, [start, count])

    return types.Tuple([types.CPointer(types.uint64), types.int64])(record), generate


@overload(float, strict=False)
def _float_of_flag(value: Any) -> Any:
    """Numba lacks float(True), which is the natural way to score a win."""
    return (lambda value: 1.0 if value else 0.0) if isinstance(value, types.Boolean) else None


def _reseed(chance: Any, rng: Any) -> None:
    for offset in range(0, _size_of(chance), 8):  # a row of 8-byte streams
        pointers.at(rng, pointers.address_of(chance) + offset).state = rng.key()


def _listing(game: Any, state: Any, buffer: Any) -> Any:
    buffer.clear()
    game.legal(state, buffer)
    return buffer.listed()


def _state_key(game: Any, state: Any) -> int:
    words, count = _zeroed_words(state)
    key = np.uint64(0)
    for index in range(count):
        key = (key ^ words[index]) * np.uint64(GOLDEN)
        key ^= key >> np.uint64(32)
    return int(np.int64(key) & sight.KEY_MASK)


for _function, _implementation in {
    sight.observed_key: lambda game, state, seat: -1,
    sight.state_key: _state_key,
    search_bot.copy_into: lambda states, index, state: overwrite(states[index], state),
    search_bot.listing: _listing,
    search_bot.reseed: _reseed,
}.items():
    overload(_function, **_OPTIONS)(_always(_implementation))
