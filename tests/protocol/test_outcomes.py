"""Who wins, and what each seat takes: the same in both drivers, searches, ratings and traces."""

import json
import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import shapes
from evenhand import (
    NOBODY,
    OVER,
    ForScore,
    Game,
    InputError,
    Match,
    Play,
    RankedGame,
    Record,
    Teams,
    array,
    kernel,
    load_game,
    param,
    simulate,
)
from evenhand.engine.bridge import table_for
from evenhand.engine.traces import record, replay, winners_in
from helpers import measure, play, run_study
from shapes import Fixed, game_file


class Rolls(Record):
    dice = array("int64", 8)
    done: bool


@kernel
class Dice(Game):
    """Each seat's score is a die of -1 to 2, so that ties are common."""

    state = Rolls
    streams = ("dice",)
    players: int = param(2, 1, 8)
    sides: str = param("", help="each seat's team, as digits")
    worst: float = param(0.0)
    best: float = param(0.0)

    def prepare(self):
        if self.sides:
            seats = range(self.players)
            self.teams = Teams(*([s for s in seats if self.sides[s] == t] for t in set(self.sides)))
        if self.worst != self.best:
            self.scoring = ForScore(self.worst, self.best)

    def turn(self, state):
        return OVER if state.done else 0

    def legal(self, state, moves):
        moves.append(0)

    def apply(self, state, action, chance):
        for seat in range(self.players):
            state.dice[seat] = chance.dice.below(4) - 1
        state.done = True

    def score(self, state, seat):
        return state.dice[seat]


@kernel
class LowDice(Dice, RankedGame):
    def place(self, state, seat):
        return state.dice[seat]


def expected_points(scores, sides, rules, lowest_wins):
    """The rules as the manual words them."""
    teams = {
        side: [s for s, own in zip(scores, sides, strict=True) if own == side] for side in sides
    }
    if rules:
        span = rules["best"] - rules["worst"]
        scaled = {k: max((s - rules["worst"]) / span for s in v) for k, v in teams.items()}
        return [min(max(scaled[side], 0), 1) for side in sides]
    if len(teams) == 1:
        return [float(max(scores) > 0)] * len(sides)
    best = {side: -min(own) if lowest_wins else max(own) for side, own in teams.items()}
    first = [side for side in best if best[side] == max(best.values())]
    return [1 / len(first) if side in first else 0 for side in sides]


@pytest.mark.parametrize("case", range(40))
def test_points_follow_one_definition_in_both_drivers_a_search_and_a_trace(case):
    rng = random.Random(case)
    players, cls = rng.randint(1, 8), rng.choice([Dice, Dice, LowDice])
    teamed = "".join(rng.choice("012"[: rng.randint(1, 3)]) for _ in range(players))
    sides = rng.choice(["", teamed])
    rules = rng.choice([{}, {}, {"worst": -1, "best": 1}, {"worst": 2, "best": 0}])
    rules = {} if cls is LowDice else rules
    game = load_game(cls, players=players, sides=sides, **rules)
    played, plain = (play(game, "random", games=60, seed=case, compiled=c) for c in (True, False))
    assert (played.rows == plain.rows).all()
    for scores, points in zip(played.scores.tolist(), played.points.tolist(), strict=True):
        assert points == pytest.approx(
            expected_points(scores, sides or range(players), rules, cls is LowDice)
        )
    table = table_for(game, compiled=False)
    for number in range(5):
        trace = json.loads(json.dumps(record(table, Match([Fixed()]), case, number)))
        ended = replay(table, trace)
        rewards = [table.reward(ended.state, seat) for seat in range(players)]
        assert rewards == ended.points == trace["points"] == played.points[number].tolist()
        assert trace["winners"] == np.flatnonzero(played.win_shares[number]).tolist()


def test_a_shared_first_place_is_neither_a_draw_nor_an_outright_win():
    played = play(load_game(shapes.Podium), Fixed(n=0), games=3)
    assert played.points.tolist() == played.win_shares.tolist() == [[0.5, 0.5, 0]] * 3
    assert not played.draws.any() and not played.wins.any()
    assert simulate(shapes.Podium, Fixed(n=0), games=1).select("winner", "points_1").row(0) == (
        None,
        0.5,
    )


def test_seats_that_always_share_the_win_are_not_balanced():
    assert measure(load_game(shapes.EvensWin), "seat_balance", 100).mean == 0.5
    assert measure(load_game(shapes.EvenTeamWins), "seat_balance", 100).mean == 1
    assert play(load_game(shapes.EvenTeamWins), "random", games=1).wins.tolist() == [[1, 0, 1, 0]]


def test_a_check_fails_a_seat_that_is_always_last(cli, here):
    study = f"kind: balance\ngame: {game_file(here, shapes.Podium)}\nfinal_games: 400\n"
    (here / "s.yaml").write_text(study + "objectives: {seat_balance: {bot: fixed, at_most: 0.05}}")
    code, out, _ = cli("check", "s.yaml", "--json")
    assert code == 1 and json.loads(out)["targets"][0]["value"]["mean"] == 0.5


@pytest.mark.parametrize("bot", ["mcts:playouts=100", "lookahead"])
def test_a_search_takes_a_shared_first_place_over_the_last(bot):
    assert (play(load_game(shapes.Podium), bot, games=20).scores[:, 0] == 5).all()


@pytest.mark.parametrize("bot", ["mcts:playouts=100", "lookahead"])
def test_a_search_counts_on_its_partner_and_helps_it(bot):
    assert play(load_game(shapes.Gift), bot, games=20).wins.tolist() == [[1, 0, 1, 0]] * 20


@cache
def boss_odds(damage=0, turns=8):
    """For random play."""
    if damage >= 20 or not turns:
        return Fraction(damage >= 20)
    rolled = sum(boss_odds(damage + die, turns - 1) for die in range(1, 7)) / 6
    return (boss_odds(damage + 1, turns - 1) + rolled) / 2


def test_a_co_operative_game_is_won_as_a_lone_players_is():
    game = load_game(shapes.BossTogether)
    played = play(game, "random", games=10_000)
    assert played.wins.mean(axis=0) == pytest.approx([float(boss_odds())] * 2, abs=0.02)
    assert not played.draws.any()
    assert play(game, "mcts:playouts=30", games=60).wins.mean() > 0.6
    with pytest.raises(InputError, match=r"win together.*target_win_rate"):
        measure(game, "seat_balance", 10)


@pytest.mark.parametrize(("cls", "best"), [(shapes.OrchardForScore, 18), (shapes.Golf, 3)])
def test_a_search_plays_for_the_score(cls, best):
    assert play(load_game(cls), "mcts:playouts=100", games=10).scores.mean() == pytest.approx(
        best, abs=1
    )


def ranking(cli, here, cls, *numbers):
    bots = [word for n in numbers for word in ("--bot", f"fixed:n={n}")]
    result = json.loads(cli("tournament", game_file(here, cls), *bots, "--games", 20, "--json")[1])
    ratings = [bot["rating"]["mean"] for bot in result["bots"]]
    assert len(set(ratings)) == len(numbers)
    return [int(bot["name"][-1]) for bot in result["bots"]], result["warnings"]


@pytest.mark.parametrize(
    ("cls", "order"),
    [
        (shapes.OrchardForScore, [3, 1]),
        (shapes.Golf, [1, 3]),
        (shapes.RankedRascal, [0, 1, 3]),
        (shapes.BossTogether, [1, 0]),
    ],
)
def test_a_tournament_rates_by_the_games_own_order(cli, here, cls, order):
    assert ranking(cli, here, cls, *sorted(order)) == (order, [])


@pytest.mark.parametrize(
    ("cls", "names"),
    [
        (shapes.Boss, "Teams([0, 1])"),
        (shapes.EvensWin, "Teams([0, 2], [1, 3])"),
        (shapes.Orchard, "ForScore"),
        (shapes.Rascal, "RankedGame"),
    ],
)
def test_a_shape_that_is_not_declared_gets_a_warning_in_commands_and_studies(cli, here, cls, names):
    game = game_file(here, cls)
    assert names in cli("simulate", game, "--games", 200)[2]
    study = {"kind": "playtest", "game": game, "games": 200, "ladder": False, "replays": False}
    assert sum(names in warning for warning in run_study(here, study)["warnings"]) == 1


@pytest.mark.parametrize("game", ["tic_tac_toe", "pig", "kuhn_poker", "top_trumps"])
def test_an_ordinary_game_gets_no_such_warning(cli, game):
    assert json.loads(cli("simulate", game, "--games", 500, "--json")[1])["warnings"] == []


def test_perfect_play_that_always_draws_is_not_taken_for_co_operation(cli):
    result = cli("simulate", "tic_tac_toe", "--bot", "lookahead:depth=9", "--games", 12, "--json")
    assert (json.loads(result[1])["draws"], result[2].count("Warning")) == (12, 0)


def test_unequal_sides_are_judged_against_their_fair_shares(here):
    gaps = [measure(load_game(shapes.Hunt, luck=n), "seat_balance", 20_000).mean for n in (2, 3)]
    assert gaps == pytest.approx([0, 1 / 3], abs=0.03)
    study = {"game": game_file(here, shapes.Hunt), "rules": {"luck": 3}, "replays": False}
    playtest = run_study(here, study | {"kind": "playtest", "games": 5000, "ladder": False})
    assert playtest["verdicts"]["seats"] == "favours seat 0"
    study |= {"kind": "balance", "optimizer": {"population": 8, "evaluations": 64}, "games": 200}
    assert run_study(here, study | {"fresh_games": 1000, "final_games": 200})["best_rules"] == {
        "luck": 2
    }


def test_a_bot_gains_nothing_over_itself_whatever_the_sides():
    for cls in (shapes.Hunt, shapes.BossTogether, shapes.EvenTeamWins, shapes.OrchardForScore):
        gain = measure(load_game(cls), "skill_reward:smart=random,dummy=random", 120)
        assert gain.mean == pytest.approx(0)


def test_a_named_winner_wins_for_its_team_and_nobody_is_a_draw():
    class Named(shapes.EvenTeamWins):
        def winner(self, state):
            return 3 if state.taken[0] else NOBODY

    points = [play(load_game(Named), Fixed(n=n), games=1).points[0].tolist() for n in (0, 1)]
    assert points == [[0.5] * 4, [0, 1, 0, 1]]


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"teams": Teams([0, 2], [1])}, "does not fit 4 players"),
        ({"teams": Teams([0, 1], [1, 2, 3])}, "does not fit 4 players"),
        ({"teams": Teams([0, 1, 2, 3], [])}, "does not fit 4 players"),
        ({"teams": Teams([0, 1], [2, 4])}, "does not fit 4 players"),
        ({"teams": Teams([0, 1], [2, 3], fair=[0.5, 0.6])}, "fair shares"),
        ({"teams": Teams([0, 1], [2, 3], fair=0.5)}, "fair shares"),
        ({"teams": Teams([0, 1, 2, 3], fair=60)}, "fair shares"),
        ({"scoring": ForScore(5, 5)}, "has no range"),
    ],
)
def test_a_declaration_that_cannot_be_right_is_refused(declared, cause):
    with pytest.raises(InputError, match=cause):
        load_game(type("Wrong", (shapes.EvensWin,), declared))


def test_a_games_own_members_are_not_taken_for_hooks():
    class Own(shapes.Podium):
        teams, scoring, driver = [[0, 1], [2]], "by points", dict

        def place(self, *anything):
            raise AssertionError

        secret = points = place

    game = Play(load_game(Own))
    game.apply(0)
    assert game.points == play(game.game, Fixed(), games=1).points[0].tolist() == [0.5, 0.5, 0]


def test_a_winner_that_is_attached_late_still_decides():
    class Decorated(shapes.Podium):
        pass

    class Prepared(shapes.Podium):
        def prepare(self):
            self.winner = lambda state: 2

    Decorated.winner = lambda self, state: 2
    for cls in (Decorated, Prepared):
        assert play(load_game(cls), Fixed(), games=1).points.tolist() == [[0, 0, 1]]


def test_a_trace_that_lists_no_winners_reads_as_the_same_outcome():
    for cls in (shapes.Podium, shapes.Rascal, shapes.Boss, shapes.Orchard):
        trace = record(table_for(load_game(cls)), Match([Fixed(n=1)]), 1, 0)
        first_format = {
            key: value for key, value in trace.items() if key not in ("winners", "points")
        }
        assert winners_in(first_format) == trace["winners"]


def test_in_a_game_for_a_score_seats_are_judged_by_wins_and_a_lone_side_by_its_points():
    class Close(shapes.Podium):
        scoring = ForScore(0, 100)

    assert measure(load_game(Close), "seat_balance:bot=(mcts:playouts=100)", 10).mean == 0.5
    miss = measure(load_game(shapes.Golf), "target_win_rate:target=0.9", 4000)
    assert miss.mean == pytest.approx(0.4, abs=0.02)  # random play scores halfway
