"""What a designer sees of a study as it runs, and that its cores change no result."""

import html
import re
from types import SimpleNamespace

import numpy as np
import pytest

from evenhand.pipeline.layout import Results
from helpers import evenhand, rules_run, tables, write_deck

IDENTIFIER = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")
CHATTER = ("jobid", "Building DAG", "Job stats", "Select jobs", "Complete log", "steps (")
QUICK = ["optimizer={population: 20, evaluations: 1000}", "fresh_games=2000", "final_games=2000"]
QUICK += ["replays=false", "compare_bots=[]"]
# Settings are named as they are typed, where the reader is told to change them.
SETTINGS = {"final_games", "fresh_games"}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """`balance` on two cores, and then `run` of the study that it wrote, on one."""
    folder = tmp_path_factory.mktemp("running")
    write_deck(folder / "deck.csv", np.random.default_rng(3).integers(1, 99, (12, 3)))
    options = ["--game", "top_trumps", "--no-playtest", "--out", "two", "-j", 2]
    options += [word for key in QUICK for word in ("--with", key)]
    balance = evenhand("balance", "deck.csv", *options, cwd=folder)
    run = evenhand("run", "two/study.yaml", "--out", "one", "-j", 1, cwd=folder)
    return SimpleNamespace(folder=folder, balance=balance, run=run)


def identifiers(text):
    return set(IDENTIFIER.findall(text)) - SETTINGS


def test_one_core_and_two_give_the_same_results(runs):
    assert tables(runs.folder / "one") == tables(runs.folder / "two")


def test_snakemake_talks_to_the_log_and_not_to_the_console(runs):
    log = Results(runs.folder / "one").log_file.read_text()
    assert all(words in log for words in CHATTER) and "optimise" in rules_run(runs.folder / "one")
    for done in (runs.balance, runs.run):
        assert not [words for words in CHATTER if words in done.stdout + done.stderr]


def test_the_first_finding_is_told_while_the_study_runs(runs):
    for done in (runs.balance, runs.run):
        assert "As it is, one card beats another at everything in " in done.stderr


def test_the_console_names_no_identifier(runs, cli):
    two = runs.folder / "two"
    said = [done.stdout + done.stderr for done in (runs.balance, runs.run)]
    for command in (
        ["check", two / "study.yaml", "--design", two / "best.csv"],
        ["diff", runs.folder / "deck.csv", two / "best.csv", "--game", "top_trumps"],
    ):
        said.append(cli(*command, "--games", 200)[1])
    assert all("card" in text for text in said)
    assert identifiers("\n".join(said)) == set()


def test_a_report_names_no_identifier_until_a_section_is_unfolded(runs):
    page = (runs.folder / "two/report.html").read_text().partition("<main>")[2]
    shown = re.sub(r"<details>.*?</details>", "", page, flags=re.S)
    text = html.unescape(re.sub(r"<[^>]*>", " ", shown))
    assert "As it is, one card beats another" in text and "dominated_pairs" in page
    assert identifiers(text) == set()
