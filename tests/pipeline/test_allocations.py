"""How long a cluster's jobs ask for. test_slurm.py submits them."""

import re
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from snakemake.resources import Resources

from evenhand.pipeline.allocations import Allocations
from evenhand.pipeline.layout import Results
from helpers import SMALL_BALANCE, evenhand, write_study


def allocations(*defaults, retries=3):
    given = Resources.parse(list(defaults), allow_expressions=True)
    return Allocations(
        SimpleNamespace(
            resource_settings=SimpleNamespace(default_resources=given),
            execution_settings=SimpleNamespace(retries=retries),
        )
    )


@pytest.mark.parametrize(
    ("defaults", "seconds", "asked"),
    [
        (["runtime=720"], 12, [11, 44, 176, 720]),
        (["runtime=720"], 1800, [130, 520, 720, 720]),
        (["runtime=1h"], 12, [11, 44, 60, 60]),
        (["runtime=5"], 12, [5, 5, 5, 5]),
        ([], 12, [11, 44, 176, 704]),
    ],
)
def test_each_attempt_asks_for_more_up_to_the_limit(defaults, seconds, asked):
    assert [allocations(*defaults).minutes(seconds, attempt) for attempt in (1, 2, 3, 4)] == asked


def test_a_job_with_one_attempt_is_not_held_to_a_guess():
    assert allocations("runtime=60", retries=0).minutes(12, 1) == 60
    assert allocations(retries=0).minutes(12, 1) is None


@pytest.mark.parametrize("limit", [1, 3, 7, 60])
def test_jobs_that_share_an_allocation_keep_to_the_limit_together(limit):
    limited = allocations(f"runtime={limit}")
    for jobs in filter(limited.can_share, range(1, 10)):
        assert all(0 < jobs * limited.minutes(12, n, jobs) <= limit for n in (1, 2, 3, 4))


@pytest.mark.skipif(not find_spec("snakemake_executor_plugin_slurm"), reason="needs [cluster]")
@pytest.mark.parametrize(
    ("options", "search", "summary"),
    [
        ("", (11, 2000), (10, 4000)),
        (
            "--default-resources runtime=8 mem_mb=900 --set-resources optimise:runtime=99",
            (99, 900),
            (4, 900),
        ),
        ("--default-resources runtime=attempt*30 mem_mb=900", (30, 900), (30, 900)),
    ],
)
def test_the_users_resources_win_over_the_profiles(here, options, search, summary):
    study = write_study(here, SMALL_BALANCE)
    done = evenhand("run", study, "--profile", "slurm", "--", "--dry-run", *options.split())
    listing = done.stdout + Results(here / "results/study").log_file.read_text("utf-8")

    def asked(rule):
        line = re.search(rf"rule {rule}:.*?resources: ([^\n]*)", listing, re.DOTALL)[1]
        return tuple(int(re.search(rf"{name}=(\d+)", line)[1]) for name in ("runtime", "mem_mb"))

    assert (asked("optimise"), asked("aggregate")) == (search, summary)
