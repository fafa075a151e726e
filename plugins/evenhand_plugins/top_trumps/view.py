"""Top Trumps in words and data, for people."""

from typing import Any

from evenhand_plugins.top_trumps.design import MAX_CATEGORIES


def figure(value: float) -> str:
    """A card's value as it is printed: in full, unless it is a long fraction."""
    text = f"{value:,.12g}" if abs(value) >= 10_000 else f"{value:.12g}"  # a year has no comma
    return text if len(text.partition(".")[2]) < 7 else f"{value:.5g}"


def _names(game: Any, cards: Any) -> list[str]:
    return [game.design.names[card] for card in cards]


def _window(game: Any, state: Any, seat: int) -> list[str]:
    pile = state.piles[seat]
    return _names(game, (pile.card(depth) for depth in range(game.seen_in(pile))))


def observe(game: Any, state: Any, seat: int) -> dict[str, Any]:
    earlier = state.in_pot - state.on_table
    return {
        "round": state.round,
        "leader": int(state.leader),
        "category": game.design.categories[state.category] if state.on_table else None,
        "window": _window(game, state, seat),
        "pile_sizes": [pile.size for pile in state.piles[: game.players]],
        "table": _names(game, state.pot[earlier : state.in_pot]),
        "pot": _names(game, state.pot[:earlier]),
    }


def say(game: Any, state: Any, action: int) -> str:
    deck = game.design
    card, category = divmod(action, MAX_CATEGORIES)
    verb = "answers with" if state.on_table else "leads"
    value = figure(deck.numbers[card, category])
    return f"{verb} {deck.names[card]}: {deck.categories[category]} {value}"


def when(game: Any, state: Any) -> dict[str, int | str]:
    return {"round": int(state.round) + 1}


def show(game: Any, state: Any) -> str:
    lines = [f"{state.round} of {game.last_round} rounds played"]
    for seat in range(game.players):
        window = ", ".join(_window(game, state, seat))
        lines.append(
            f"Player {seat + 1}: {state.piles[seat].size} cards{'; ' if window else ''}{window}"
        )
    if state.in_pot:
        lines.append("In the middle: " + ", ".join(_names(game, state.pot[: state.in_pot])))
    return "\n".join(lines)
