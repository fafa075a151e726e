"""The games that a report links to: a typical one, the closest, the most lopsided, a near miss."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import interpreted, table_for
from evenhand.engine.runner import Runner, seconds_per_game
from evenhand.engine.traces import Trace, record, replay
from evenhand.files import write_bytes
from evenhand.protocol.bot import trusted
from evenhand.protocol.faults import TIME_LIMIT, collecting
from evenhand.protocol.game import Game, no_steps
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import Teams, declared_scoring, has_rivals
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array
from evenhand.protocol.rows import own_standings
from evenhand.protocol.rules import overrides
from evenhand.protocol.study_kind import Showcases
from evenhand.protocol.summary import TellingGame
from evenhand.report.words import counted
from evenhand.web.replay import replay_page
from evenhand.web.views import who_won

SECONDS, FEWEST, MOST = 0.3, 10, 1000  # for the games to choose from
MOST_IN_PYTHON = 100
STEPS_SEARCHED = 2000  # a near miss is looked for by recording games, which is slow
STEPS_SHOWN = 2500  # in all, as is drawing them; the typical game is shown however long


def _margins(played: Played) -> Array:
    """The best side's lead over the next; for a side with no rival, how well it stands."""
    sides, standings = Teams.of(played.game).sides, own_standings(played.rows, played.game.players)
    ranked = np.sort([standings[:, side].max(axis=1) for side in sides], axis=0)
    return ranked[-1] - (ranked[-2] if len(sides) > 1 else 0)


def _last_behind(game: Game, trace: Trace) -> int:
    """The last action after which its winner trailed: in score, or else by `evaluate`."""
    rows = [moment["scores"] for moment in (trace["start"], *trace["steps"])]
    if not game.running_score:
        table, rows = table_for(game, compiled=False), []
        seats = range(game.players)
        replay(
            table, trace, lambda play: rows.append([table.evaluate(play.state, s) for s in seats])
        )
    winners = trace["winners"]
    behind = (n for n, row in enumerate(rows) if max(row[seat] for seat in winners) < max(row))
    return max(behind, default=0)


class _Sample:
    """Some games of one match, and the telling ones among them, by number."""

    def __init__(self, game: Game, match: Match, seed: int, games: int) -> None:
        self.game, table = game, table_for(game)
        runner = Runner(table, match, by_rules=True)  # as they will be recorded
        self._played = played = runner.play([table], [seed], 0, games)
        self._margins, self._won = _margins(played), played.win_shares.sum(axis=1) > 0
        slow = interpreted(table)
        self.trace = cache(lambda number: record(slow, match, seed, int(number)))

    def typical(self) -> Array:
        """Of the games that ended in the commonest way, by length and margin."""
        played = self._played
        winners = np.where(self._won, played.by_bot(played.win_shares).argmax(axis=1) + 1, 0)
        oddness = sum(
            np.abs(values - np.median(values)) / (values.std() or 1)
            for values in (played.actions, self._margins)
        )
        return np.lexsort((oddness, winners != np.bincount(winners).argmax()))

    def closest(self) -> Array:
        """Of the games that had a winner, by margin and then length; alone, by length."""
        keys = -self._played.actions, self._margins
        order = np.lexsort(keys if has_rivals(self.game) else keys[::-1])
        return order[self._won[order]]

    def near_misses(self, taken: Sequence[int]) -> list[int]:
        """Losses that came nearest to a win: the lead was lost late, or the goal was in sight."""
        alone = not has_rivals(self.game)
        losses = np.argsort(-self._margins, kind="stable")
        order = losses[~self._won[losses]] if alone else self.closest()
        room = max(2, int(STEPS_SEARCHED / max(self._played.actions.mean(), 100)))
        numbers = [int(n) for n in order if n not in taken][:room]
        if alone:
            table = table_for(self.game, compiled=False)
            return sorted(numbers, key=lambda n: -table.evaluate(self._end(table, n), 0))
        if not (self.game.running_score or overrides(type(self.game), "evaluate")):
            return []
        actions = self._played.actions
        late = {n: _last_behind(self.game, self.trace(n)) / max(actions[n], 1) for n in numbers}
        return sorted((n for n in numbers if late[n] > 0.5), key=lambda n: -late[n])

    def _end(self, table: Game, number: int) -> Any:
        return replay(table, self.trace(number)).state

    def chosen(self) -> dict[str, int]:
        alone, found = not has_rivals(self.game), dict[str, int]()

        def fits(number: int) -> bool:
            return bool(self._played.actions[[*found.values(), number]].sum() <= STEPS_SHOWN)

        def take(title: str, numbers: Any) -> None:
            if len(numbers) and (not found or fits(numbers[0])):
                found[title] = int(numbers[0])

        take("A typical game", self.typical())
        if alone and declared_scoring(self.game):
            by_score = np.argsort(self._margins, kind="stable")
            take("The best game", by_score[::-1])
            take("The worst game", by_score)
            return found
        take("The longest win" if alone else "The closest game", self.closest())
        take("The quickest win" if alone else "The most lopsided game", self.closest()[::-1])
        if fits(self.typical()[0]):  # room for one more
            take("A near miss", self.near_misses(list(found.values())))
        return found


def _outcome(game: Game, trace: Trace, near_miss: bool) -> str:
    length = counted(len(trace["steps"]), "action")
    if not trace["finished"]:
        return f"Stopped at the turn cap, after {length}."
    text = who_won(trace, game)
    if not has_rivals(game):
        return f"{text} after {length}."
    if not set(trace["scores"]) <= {-1, 0, 1}:  # those say no more than who won
        by_side = (max(trace["scores"][seat] for seat in side) for side in Teams.of(game).sides)
        text += f", {' to '.join(f'{s:g}' for s in sorted(by_side, reverse=True))},"
    late = f", having trailed after {_last_behind(game, trace):,} of them" if near_miss else ""
    return f"{text} in {length}{late}."


def _games_to_choose_from(game: Game, match: Match, seed: int) -> int:
    games = int(np.clip(SECONDS / seconds_per_game(game, match), FEWEST, MOST))
    if all(map(trusted, match.bots)):
        return games
    with collecting() as faults:  # no guess says how long a Python bot thinks, or if it hangs
        _Sample(game, match, seed, game.players)
    hangs = any(fault.kind == TIME_LIMIT for fault in faults.counted())
    return game.players if hangs else min(games, MOST_IN_PYTHON)


def _telling_games(
    game: Game, match: Match, seed: int, folder: Path, label: str, prefix: str
) -> Iterator[TellingGame]:
    games = _games_to_choose_from(game, match, seed)
    sample = _Sample(game, match, seed, games)
    for title, number in sample.chosen().items():
        trace, heading = sample.trace(number), f"{label}: {title.lower()}" if label else title
        stem = prefix + "-".join(title.split()[1:])
        page = replay_page(trace, game, heading)
        write_bytes(folder / f"{stem}.json", json.dumps(trace).encode())
        write_bytes(folder / f"{stem}.html", page.encode())
        yield TellingGame(
            label=label,
            title=title,
            outcome=_outcome(game, trace, title == "A near miss" and has_rivals(game)),
            page=f"{folder.name}/{stem}.html",
            trace=f"{folder.name}/{stem}.json",
            bots=list(dict.fromkeys(map(str, match.bots))),
            among=games,
        )


def write_showcases(
    showcases: Showcases, seed: int, folder: Path
) -> tuple[list[TellingGame], list[str]]:
    """Write each match's telling games into a folder. Gives them, and any warnings."""
    found: list[TellingGame] = []
    warnings = []
    for number, (label, (game, match)) in enumerate(showcases.items(), 1):
        if no_steps(game):
            continue
        prefix = f"{number}-" if len(showcases) > 1 else ""
        try:
            found.extend(_telling_games(game, match, seed, folder, label, prefix))
        except OSError:
            raise
        except Exception as error:  # a slip in a game's picture must not cost its study
            warnings.append(f"Replays could not be made: {type(error).__name__}: {error}")
    return found, warnings
