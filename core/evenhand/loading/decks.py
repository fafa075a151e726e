"""From names and files to legal decks, and to games in which they are played."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from evenhand.errors import InputError, located, unknown
from evenhand.loading.plugins import HERE, variant
from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.game import DeckGame, Game, pool_of, seat_decks
from evenhand.protocol.pool import Deck, Pool, faults_in
from evenhand.sheets.deck_lists import LIST_SUFFIXES, Line, copies_in, folded, read_lines

STOCK, STOCK_NAME = "stock", "Stock deck"
MAX_DECKS = 60
_SUFFIXES = (*filter(None, LIST_SUFFIXES), ".csv", ".tsv", ".xlsx", ".xls", ".ods")


def with_pool(game: Game) -> DeckGame:
    """The game with every card that a player may choose."""
    if not isinstance(game, DeckGame):
        fix = "Subclass DeckGame. If a faction is a rules option, name it with --set, or `pick`."
        raise InputError(f"{game.name} does not say what a seat may bring", fix)
    design = game.pool_design()
    pooled = game if design is game.design else variant(game, design, {})
    assert isinstance(pooled, DeckGame)
    return pooled


def _deck_of(name: str, lines: Sequence[Line], pool: Pool, path: Path | None) -> Deck:
    numbers = {folded(card): number for number, card in enumerate(pool.names)}
    copies, faults = [0] * len(pool.names), []
    for line in lines:
        if folded(line.card) not in numbers:
            wrong = unknown("name", line.card[:80], pool.names)
            faults.append(InputError(wrong.cause, wrong.fix, path, line.place))
        elif (count := copies_in(line.count)) is not None:
            copies[numbers[folded(line.card)]] += count
        else:
            cause = f"{line.card} has '{line.count[:20]}' copies"
            faults.append(InputError(cause, "Give a whole number.", path, line.place))
    for fault in () if faults else faults_in(pool, copies):
        faults.append(InputError(f"{name} {fault}", "Change the list.", path))
    if faults:
        raise InputError.together(faults)
    return Deck(name, tuple(copies))


def _decks_in(path: Path, pool: Pool) -> list[Deck]:
    by_deck: dict[str, list[Line]] = {}
    with located(path):
        for line in read_lines(path, pool.names):
            by_deck.setdefault(line.deck, []).append(line)
    if not 1 <= len(by_deck) <= MAX_DECKS:
        fix = f"List 1 to {MAX_DECKS}, with lines such as '1 {pool.names[0]}'."
        raise InputError(f"holds {len(by_deck)} decks", fix, path)
    decks, faults = [], list[InputError]()
    for name, lines in by_deck.items():
        with InputError.noted(faults):
            decks.append(_deck_of(name, lines, pool, path))
    if faults:
        raise InputError.together(faults)
    return decks


def deck_files(spec: str, folder: Path = HERE) -> list[Path]:
    """Those that a deck's SPEC reads."""
    # Unlike Path's, these tests take a name that is too long to be a path.
    if os.path.isdir(folder / spec):  # noqa: PTH112
        found = (path for path in (folder / spec).iterdir() if path.suffix.lower() in _SUFFIXES)
        return sorted(path for path in found if not path.name.startswith((".", "~$")))
    names = (spec, spec.rpartition(":")[0])
    return [folder / name for name in names if os.path.isfile(folder / name)][:1]  # noqa: PTH113


def _named(spec: str, pool: Pool, folder: Path) -> list[Deck]:
    if pool.sizes[1] == 1:
        for name in (name for name in pool.names if folded(name) == folded(spec)):
            return [Deck(name, tuple(int(name == other) for other in pool.names))]
    if spec == STOCK:
        return [Deck(STOCK_NAME, tuple(DeckSpace(pool).usual().tolist()))]
    if not (files := deck_files(spec, folder)):
        if pool.sizes[1] == 1:
            raise unknown("choice", spec, pool.names)
        fix = f"Name a list, a table, a folder of them, or '{STOCK}'."
        raise InputError("is no deck's file", fix, folder / spec)
    decks = [deck for path in files for deck in _decks_in(path, pool)]
    if folder / spec in (files[0], files[0].parent):
        return decks
    name = spec.rpartition(":")[2]
    if not (wanted := [deck for deck in decks if folded(deck.name) == folded(name)]):
        with located(files[0]):
            raise unknown("deck", name, [deck.name for deck in decks])
    return wanted


def load_decks(specs: Sequence[str], game: DeckGame, folder: Path = HERE) -> list[Deck]:
    """Each SPEC is a file, FILE:NAME for one of its decks, a folder, a faction, or `stock`."""
    decks = [deck for spec in specs for deck in _named(spec, pool_of(game), folder)]
    if len(decks) > MAX_DECKS:
        raise InputError(f"{len(decks)} decks are over the limit of {MAX_DECKS}", "Name fewer.")
    for name, count in Counter(deck.name for deck in set(decks)).items():
        if count > 1:
            raise InputError(f"{count} different decks are called {name}", "Rename one.")
    return decks


def with_decks(game: Game, decks: Sequence[Deck]) -> DeckGame:
    """A game of its own, in which each seat brings one of these."""
    pooled = with_pool(game)
    seated = variant(pooled, pooled.design, {})
    assert isinstance(seated, DeckGame)
    seat_decks(seated, decks)
    return seated


def with_stored_decks(game: Game, stored: Sequence[Mapping[str, object]]) -> DeckGame:
    """Those of a trace."""
    pool, decks = pool_of(with_pool(game)), []
    for deck in stored:
        name, cards = str(deck["name"]), deck["cards"]
        assert isinstance(cards, dict)
        lines = [Line(name, card, str(count), None) for card, count in cards.items()]
        decks.append(_deck_of(name, lines, pool, None))
    if len(decks) != game.players:
        raise InputError(f"it has {len(decks)} decks for {game.players} seats")
    return with_decks(game, decks)
