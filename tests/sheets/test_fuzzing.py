"""A short run of the fuzzer, which finds no traceback."""

import pytest

from fuzzing import TARGETS, try_case


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_odd_input_is_read_or_refused(target, tmp_path):
    accepted = [try_case(target, f"0/{n}", tmp_path) for n in range(int(400 * TARGETS[target]))]
    assert any(accepted)
