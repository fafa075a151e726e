"""The compiled forms of `lanes`. Numba would not vectorise a sum without leave to reorder it."""

from typing import Any

from llvmlite import ir
from numba import types

from evenhand.engine import lanes
from evenhand.engine.lowering import instruction

_ROW = ir.VectorType(ir.FloatType(), lanes.LANES)
_INDEX = ir.IntType(32)


def _pointer(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return builder.bitcast(
        context.make_array(kind)(context, builder, array).data, _ROW.as_pointer()
    )


def _rows(context: Any, builder: Any, kinds: tuple[Any, ...], arrays: Any) -> list[Any]:
    pointers = (_pointer(context, builder, *each) for each in zip(kinds, arrays, strict=False))
    return [builder.load(pointer, align=4) for pointer in pointers]


def _picked(builder: Any, vector: Any, places: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(places)), places)
    return builder.shuffle_vector(vector, vector, mask)


def _scaling(target: Any, source: Any, adding: bool) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        old, row = _rows(context, builder, (target, source), args)
        scale = builder.fptrunc(args[2], ir.FloatType())
        first = builder.insert_element(ir.Constant(_ROW, None), scale, _INDEX(0))
        new = builder.fmul(row, _picked(builder, first, [0] * lanes.LANES))
        place = _pointer(context, builder, target, args[0])
        builder.store(builder.fadd(old, new) if adding else new, place, align=4)
        return context.get_dummy_value()

    return types.none(target, source, types.float64), generate


@instruction(lanes.assign)
def _assign(target: Any, source: Any, scale: Any) -> Any:
    return _scaling(target, source, adding=False)


@instruction(lanes.add)
def _add(target: Any, source: Any, scale: Any) -> Any:
    return _scaling(target, source, adding=True)


@instruction(lanes.gate)
def _gate(target: Any, source: Any, by: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        row, levels = _rows(context, builder, (source, by), args[1:])
        zeros = ir.Constant(_ROW, None)
        kept = builder.select(builder.fcmp_ordered(">", levels, zeros), row, zeros)
        builder.store(kept, _pointer(context, builder, target, args[0]), align=4)
        return context.get_dummy_value()

    return types.none(target, source, by), generate


@instruction(lanes.dot)
def _dot(one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        sums, size = builder.fmul(*_rows(context, builder, (one, other), args)), lanes.LANES
        while size := size // 2:
            halves = [*range(size)], [*range(size, 2 * size)]
            sums = builder.fadd(*(_picked(builder, sums, half) for half in halves))
        return builder.fpext(builder.extract_element(sums, _INDEX(0)), ir.DoubleType())

    return types.float64(one, other), generate


@instruction(lanes.lowest_bit)
def _lowest_bit(word: Any) -> Any:
    def generate(context: Any, builder: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate
