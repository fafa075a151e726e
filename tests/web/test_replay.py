import copy
import json
import random

import pytest

from evenhand import NOBODY, Match, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.traces import record
from evenhand.loading.plugins import load_bot
from evenhand.web.replay import Gallery
from helpers import COIN_GAME, SMALL_PLAYTEST, run_study
from serving import GAMES


def recorded(name, **rules):
    game = load_game(name, **rules)
    return record(table_for(game, compiled=False), Match([load_bot("random", game)]), 1, 0)


@pytest.fixture
def refusal(cli, here):
    def refused(trace, *options):
        (here / "t.json").write_text(trace if isinstance(trace, str) else json.dumps(trace))
        code, out, error = cli("replay", "t.json", "--out", "t.html", *options)
        assert (code, out, error.count("\n")) == (2, "", 1) and "t.json" in error
        assert not (here / "t.html").exists()
        return error

    return refused


def test_a_truncated_trace_is_refused(refusal):
    trace = recorded("top_trumps")
    text = json.dumps(trace)
    for length in range(0, len(text), len(text) // 20):
        assert "cut off" in refusal(text[:length])
    for steps in range(len(trace["steps"])):
        assert "cut short" in refusal(trace | {"steps": trace["steps"][:steps]})


def test_a_trace_from_other_rules_is_refused_but_can_be_read_as_recorded(refusal, cli, here):
    trace = recorded("top_trumps")
    for rules in (
        {"window": 2},
        {"unplayed": "top"},
        {"rounds": 14},
        {"players": 3},
        {"jokers": 1},
    ):
        assert "other rules" in refusal(trace | {"rules": trace["rules"] | rules})
    assert "format version 2" in refusal(trace | {"format_version": 2})
    (here / "coin.py").write_text(COIN_GAME)
    (here / "new.py").write_text(COIN_GAME.replace("below(6)", "below(6) + (state.moves == 2)"))
    trace = recorded("coin.py")
    assert "--game" in refusal(trace)
    error = refusal(trace, "--game", "new.py")
    assert "step 3" in error and "the score differs" in error and "--as-recorded" in error
    assert cli("replay", "t.json", "--as-recorded")[0] == 0
    assert "No rules have checked it" in (here / "t.html").read_text()
    assert cli("replay", "t.json", "--game", "coin.py")[0] == 0


def test_a_trace_cannot_name_code_to_load(refusal, here):
    (here / "trap.py").write_text("open('sprung', 'w')")
    assert "not installed" in refusal(recorded("pig") | {"game": "trap.py"})
    assert not (here / "sprung").exists()


def places(value, path=()):
    yield path
    items = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:3])
        if isinstance(value, list)
        else ()
    )
    for key, item in items:
        yield from places(item, (*path, key))


def test_a_damaged_trace_is_refused_or_else_shows_the_very_same_game(cli, here):
    trace, rng = recorded("top_trumps", rounds=3), random.Random(1)

    def page(trace):
        (here / "t.json").write_text(json.dumps(trace))
        code = cli("replay", "t.json")[0]
        assert code in (0, 2)
        return None if code else (here / "t.html").read_text()

    right = page(trace)
    for *path, key in [p for p in places(trace) if p and p[0] != "bots"]:
        damaged = holder = copy.deepcopy(trace)
        for step in path:
            holder = holder[step]
        holder[key] = rng.choice([None, -1, 7, 2**70, "x", [], [[]], {}, 0.5])
        assert page(damaged) in (None, right), (path, key)


def test_replay_overwrites_only_its_own_pages(cli, here):
    (here / "t.json").write_text(json.dumps(recorded("pig")))
    (here / "mine.html").write_text("mine")
    assert [
        cli("replay", "t.json", "--out", o)[0]
        for o in ("a.html", "a.html", "mine.html", "t.json", ".")
    ] == [0, 0, 2, 2, 2]
    assert (here / "mine.html").read_text() == "mine"


def positions(name, count):
    table, rng = table_for(load_game(name), compiled=False), random.Random(1)
    play = Play(table)
    if table.draw(play.state, 0) is None:
        return
    while not play.over and len(play.actions) < 400:
        if count and rng.random() < 0.2:
            count -= 1
            yield play
        play.apply(rng.choice(play.moves))


@pytest.mark.parametrize("name", GAMES)
def test_shared_shapes_add_up_to_the_picture(name):
    gallery = Gallery()

    def svg(number):
        tag, opening, *children = gallery.shapes[number]
        return f"{opening}{''.join(map(svg, children))}</{tag}>"

    for play in positions(name, 5):
        picture = play.game.draw(play.state, NOBODY)
        assert svg(gallery.add(picture.root())) == picture.svg()


@pytest.mark.parametrize("name", GAMES)
def test_clicks_reach_every_listed_move_and_nothing_illegal(name):
    for play in positions(name, 12):
        wanted, queue, seen = set(play.moves), [()], {()}
        for picked in queue:
            actions, picks = play.game.draw(play.state, play.seat, picked).clicks()
            assert all(map(play.allows, actions))
            wanted -= actions
            queue += sorted(picks - seen)
            seen |= picks
            if not wanted:
                break
        assert not wanted, [play.game.say(play.state, action) for action in wanted]


def test_a_study_links_to_the_games_that_its_titles_promise(tmp_path):
    study = {"kind": "playtest", "game": "pig", "games": 100, "ladder": False, "bans": False}
    found = {each["title"]: each for each in run_study(tmp_path, study)["replays"]}
    out = tmp_path / "results/study"
    typical, closest, lopsided, near = (
        json.loads((out / e["trace"]).read_text()) for e in found.values()
    )
    margins = [abs(t["scores"][0] - t["scores"][1]) for t in (closest, typical, lopsided)]
    assert margins[0] < 10 < margins[1] < 60 and margins[2] >= 100
    before_the_end = near["steps"][-2]["scores"]
    assert before_the_end[near["winner"]] < max(before_the_end)
    assert all((out / each["page"]).exists() for each in found.values())
    (out / "replays/mine.txt").touch()
    kept = {each["page"] for each in run_study(tmp_path, SMALL_PLAYTEST)["replays"]}
    assert {f"replays/{p.name}" for p in out.glob("replays/*.html")} == kept
    assert (out / "replays/mine.txt").exists() and len(kept) == 3  # it has no running score


def test_with_fixed_seats_the_typical_game_is_the_usual_winners(tmp_path):
    study = {"kind": "playtest", "game": "tic_tac_toe", "games": 100, "fixed_seats": True}
    study |= {"bots": ["random", "mcts:playouts=64"], "skills": [], "ladder": False, "bans": False}
    traces = [
        json.loads((tmp_path / "results/study" / each["trace"]).read_text())
        for each in run_study(tmp_path, study)["replays"]
    ]
    assert traces[0]["winner"] == 1
    assert all(trace["bots"][0] == "random" for trace in traces)


def test_without_a_running_score_a_near_miss_goes_by_the_games_evaluation(tmp_path):
    judged = "    def evaluate(self, state, seat):\n        return state.totals[seat]\n"
    (tmp_path / "coin.py").write_text(COIN_GAME + judged)
    near = run_study(tmp_path, SMALL_PLAYTEST)["replays"][-1]
    assert near["outcome"].startswith("Player 2 wins")
    assert near["outcome"].endswith("in 4 actions, having trailed after 3 of them.")
