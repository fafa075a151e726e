import pytest

from evenhand import InputError
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.sweeps import points
from helpers import ROOT

BALANCE = "kind: balance\ngame: top_trumps\n"
LAUGHS = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 10))


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/studies/*.yaml")), ids=lambda p: p.stem)
def test_every_shipped_study_is_valid_and_under_a_target(path):
    assert Planner(path).settings
    assert f"config/studies/{path.name}" in (ROOT / "config/config.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            BALANCE + "objectivs: {}",
            "line 3 (objectivs): unknown key 'objectivs'. Did you mean 'obj",
        ),
        (BALANCE + "search:\n  remesure: no", "line 4 (search.remesure): unknown key"),
        (BALANCE + "rules:\n  windw: 2", "line 4 (rules.windw): unknown top_trumps rules option"),
        (BALANCE + "rules: {players: 5, cards: 4}", "5 players need 5 cards"),
        (
            BALANCE + "objectives:\n  closeness:\n    bot: gredy",
            "line 5 (objectives.closeness.bot)",
        ),
        (BALANCE + "objectives:\n  closeness: {at_mots: 1}", "Did you mean 'at_most'?"),
        (BALANCE + "objectives:\n  closenes: {}", "Did you mean 'closeness'?"),
        (BALANCE + "objectives:\n  closeness: {at_least: 1, at_most: 0}", "at_least is above"),
        (BALANCE + "objectives:\n  closeness: {at_most: 0,25}", "line 4"),
        (BALANCE + "optimizer: {populaton: 5}", "Did you mean 'population'?"),
        (BALANCE + "optimizer: {evaluations: 50}", "do not cover one population"),
        (BALANCE + "games: many", "line 3 (games): games cannot be 'many'"),
        (BALANCE + "games: true", "games cannot be"),
        (BALANCE + "seed: 1\nseed: 2", "line 4: 'seed' is set twice"),
        (BALANCE + "design: none.csv", "none.csv: the file does not exist"),
        (BALANCE + "bounds: {Speed: {low: 1}}", "unknown column 'Speed'"),
        (BALANCE + "bounds: {'*': {low: 200}}", "low below high"),
        (BALANCE + "locked: [Card 1]", "no values to lock"),
        (BALANCE + "tune: [players]", "Sweep it instead"),
        (BALANCE + "format_version: 2", "Upgrade Evenhand"),
        (BALANCE + "rules:\n\twindow: 2", "line 4: is not valid YAML"),
        (
            BALANCE + "sweep: {rules.window: [1, 0]}",
            "line 3 (sweep.rules.window): window cannot be 0",
        ),
        (BALANCE + "sweep: {rules.window: 3}", "no list of values"),
        (BALANCE + "sweep: {rules.windw: [3]}", "Did you mean 'window'?"),
        (BALANCE + "sweep: {'rules.cards, rules.rounds': [[4, 2], [8]]}", "move together"),
        (BALANCE + "sweep: {runs: [1, 2]}", "cannot be swept"),
        (BALANCE + "runs: 7\nsweep: {seed: {from: 1, to: 1000000000}}", "7,000,000,000 runs"),
        ("kind: balance\ngame: tic_tac_toe", "nothing may change"),
        ("kind: playtest\ngame: pig\ngames: 10\nprecision: 0.1", "Keep one"),
        ("kind: evolve\ngame: tic_tac_toe", "no range of parameters"),
        ("kind: playtst\ngame: pig", "Did you mean 'playtest'?"),
        ("kind: playtest", "the key 'game' is missing"),
        ("game: pig", "the key 'kind' is missing"),
        ("", "is not a study"),
        pytest.param("a: " + "[" * 100_000, "over the limit", id="deep"),
        pytest.param(LAUGHS, "over the limit", id="aliases"),
        ("kind: !!python/object/apply:os.getcwd []", "unknown kind"),
    ],
)
def test_a_bad_study_gets_one_message_and_writes_nothing(cli, here, text, message):
    (here / "s.yaml").write_text(text)
    code, out, error = cli("run", "s.yaml")
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert message in error and (".yaml" in error or ".csv" in error)
    assert [path.name for path in here.iterdir()] == ["s.yaml"]


@pytest.mark.parametrize(
    "data",
    [
        (BALANCE + "games: 1000\n").replace("\n", "\r\n").encode("utf-8-sig"),
        (BALANCE + "games: 1e3\nrules:\nsweep:\ntitle: Café").encode("cp1252"),
        (BALANCE + "games: '1000'\nrules: {window: 03}").encode("utf-16"),
    ],
)
def test_a_study_as_people_save_it_is_the_same_study(tmp_path, data):
    (tmp_path / "clean.yaml").write_text(BALANCE + "games: 1000")
    (tmp_path / "saved.yaml").write_bytes(data)
    assert len({Planner(path).settings[0].keys[0][0] for path in tmp_path.iterdir()}) == 1


def test_a_sweep_is_a_grid_of_lines_whose_settings_move_together():
    found = points({"a, b": [[1, 2], [3, 4]], "c": {"from": 0.1, "to": 0.3, "step": 0.1}}, 1)
    assert found == [{"a": a, "b": a + 1, "c": c} for a in (1, 3) for c in (0.1, 0.2, 0.3)]
    with pytest.raises(InputError, match="swept twice"):
        points({"a, b": [[1, 2]], "a": [3]}, 1)


def test_a_sweep_reaches_into_defaults_and_shorthand(tmp_path):
    sweep = "sweep: {objectives.closeness.games: [60], optimizer.population: [8]}"
    (tmp_path / "s.yaml").write_text(f"{BALANCE}optimizer: nsga2\n{sweep}")
    study = Planner(tmp_path / "s.yaml").settings[0].study
    assert len(study["objectives"]) == 4
    assert study["objectives"]["closeness"] == {"bot": "rank", "games": 60}
    assert study["optimizer"] == {"name": "nsga2", "population": 8}
