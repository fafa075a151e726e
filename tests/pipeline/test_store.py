import math
import random

import numpy as np
import pytest

from evenhand import Estimate, Tally
from evenhand.engine.notes import Notes
from evenhand.pipeline.batching import JOB_SECONDS, Wanted, batches
from evenhand.pipeline.plan import Unit
from evenhand.pipeline.records import Journal, records
from evenhand.pipeline.store import Stored, decode, encode


class Typed(Stored):
    estimate: Estimate
    tally: Tally


def test_a_typed_result_comes_back_whole():
    tally = Tally.of(np.random.default_rng(1).random((5, 3)))
    found = decode(encode(Typed(estimate=Estimate(0.1, -math.inf, 0.3, 7), tally=tally), Notes()))
    assert found.estimate == Estimate(0.1, -math.inf, 0.3, 7)
    assert (found.tally.products == tally.products).all() and found.tally.count == 5


def test_a_dictionary_keeps_its_own_arrays_and_lists_deeper_ones():
    grid = np.arange(6, dtype=np.int16).reshape(2, 3).T
    result = {
        "grid": grid,
        "none": np.zeros(0),
        "deep": [np.ones(2)],
        "text": "a\nb",
        "n": np.int8(3),
    }
    found = decode(encode(result, Notes()))
    assert found["grid"].dtype == np.int16 and (found["grid"] == grid).all()
    assert (found["none"].shape, found["deep"], found["text"], found["n"]) == (
        (0,),
        [[1, 1]],
        "a\nb",
        3,
    )


def test_an_array_keeps_its_named_fields():
    rows = np.array([(1, [2.5, 3])], dtype=[("n", "i8"), ("x", "f8", 2)])
    found = decode(encode({"rows": rows}, Notes()))["rows"]
    assert found.dtype == rows.dtype and found["x"].tolist() == [[2.5, 3]]


@pytest.mark.parametrize("seed", range(30))
def test_damage_anywhere_loses_records_but_never_changes_one(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "batch"
    written = {str(n): rng.randbytes(rng.randrange(60)) for n in range(6)}
    journal = Journal(tmp_path / "journal")
    for name, data in written.items():
        journal.add(name, data)
    journal.finish(path)
    data, at = bytearray(path.read_bytes()), rng.randrange(path.stat().st_size)
    data[at] ^= 1 << rng.randrange(8)
    path.write_bytes(data[:at] if seed % 2 else data)
    found = {name: place.read() for name, place in records(path, check=True)}
    assert len(found) < 6 and found == dict(list(written.items())[: len(found)])
    again = Journal(path)
    again.add("more", b"x")
    again.flush()
    assert [name for name, _ in records(path, check=True)] == [*found, "more"]


@pytest.mark.parametrize("seed", range(20))
def test_every_unit_gets_one_batch_which_comes_after_those_that_it_needs(seed):
    rng, wanted = random.Random(seed), {}
    for number in range(60):
        needs = rng.sample(list(wanted), min(len(wanted), rng.randrange(3)))
        depth = max((wanted[need].depth + 1 for need in needs), default=0)
        unit, step = Unit(str(number), 0, 1, 0, 0), rng.choice(["work", "simulate"])
        wanted[unit.name] = Wanted(unit, step, depth, rng.expovariate(0.2), needs)
    first = batches(wanted, {}, {})
    finished = rng.sample(list(first), len(first) // 2)
    done = {unit.name: name for name in finished for unit in first[name].units}
    assert batches(wanted, done, first) == first
    seen = set()
    for batch in batches(wanted, done, {}).values():
        members = [wanted[unit.name] for unit in batch.units]
        assert all(need in seen for each in members for need in each.needs)
        assert sum(min(each.seconds, JOB_SECONDS) for each in members) < 2.1 * JOB_SECONDS
        seen |= {unit.name for unit in batch.units}
    assert seen == set(wanted)
