"""From a playtest's figures to its summary's parts, and the verdicts that follow."""

from collections.abc import Sequence
from typing import Literal

from evenhand.kinds.common.interventions import family
from evenhand.kinds.playtest.summary import ActionUse, Ban, Lineup, PartWorth, Seat, Verdicts
from evenhand.protocol.bot import Bot
from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.estimates import Estimate, Estimates
from evenhand.protocol.game import LEARNED, DeckGame, Game, pool_of
from evenhand.protocol.outcomes import Teams, declared_scoring, has_rivals
from evenhand.protocol.pool import listed_cards
from evenhand.report.words import player

UNCLEAR, FAVOURS = "unclear", "favours seat "
COMMON_DRAWS, RARE_COMEBACKS = 0.2, 0.1


def fair_shares(game: Game) -> list[float]:
    return [Teams.of(game).fair_share(seat) for seat in range(game.players)]


def most_favoured(shares: Sequence[Estimate], fair: Sequence[float]) -> int:
    return max(range(len(shares)), key=lambda seat: shares[seat].mean - fair[seat])


def _is_near(share: Estimate, fair: float, tolerance: float) -> bool:
    return share.within(fair - tolerance, fair + tolerance)


def _is_off(share: Estimate, fair: float, tolerance: float) -> bool:
    return (share.low > fair or share.high < fair) and abs(share.mean - fair) > tolerance


def seat_verdict(decided: Sequence[Estimate], fair: Sequence[float], tolerance: float) -> str:
    """Even only if every seat's whole interval is within the tolerance of its fair share."""
    if not decided:
        return UNCLEAR
    pairs = list(zip(decided, fair, strict=True))
    if all(_is_near(*pair, tolerance) for pair in pairs):
        return "even"
    if any(_is_off(*pair, tolerance) for pair in pairs):
        return f"{FAVOURS}{most_favoured(decided, fair)}"
    return UNCLEAR


def in_words(answer: str) -> str:
    """A verdict for people, who count seats from 1."""
    if answer.startswith(FAVOURS):
        return f"favours {player(int(answer.removeprefix(FAVOURS)))}"
    return answer


def _difficulty(wins: Estimate, wanted: float, tolerance: float) -> str:
    if _is_off(wins, wanted, tolerance):
        return "too easy" if wins.mean > wanted else "too hard"
    return "on target" if _is_near(wins, wanted, tolerance) else UNCLEAR


def _how_often(estimate: Estimate, threshold: float) -> str:
    if estimate.low > threshold:
        return "common"
    return "rare" if estimate.high < threshold else UNCLEAR


def _verdicts(game: Game, figures: Estimates, tolerance: float) -> Verdicts:
    verdicts, fair = Verdicts(), fair_shares(game)
    if has_rivals(game):
        verdicts.seats = seat_verdict(list(family(figures, "decided").values()), fair, tolerance)
        verdicts.draws = _how_often(figures["draws"], COMMON_DRAWS)
    elif Teams.of(game).fair and not declared_scoring(game):
        verdicts.difficulty = _difficulty(figures["win_rate/0"], fair[0], tolerance)
    if "comebacks" in figures:
        verdicts.comebacks = _how_often(figures["comebacks"], RARE_COMEBACKS)
    return verdicts


def lineup(game: Game, bots: Sequence[Bot], figures: Estimates, tolerance: float) -> Lineup:
    seats = [
        Seat(
            win_rate=figures[f"win_rate/{seat}"],
            score=figures[f"score/{seat}"],
            decided=figures.get(f"decided/{seat}"),
        )
        for seat in range(game.players)
    ]
    return Lineup(
        bots=[str(bot) for bot in bots],
        peeks=any(bot.peeks for bot in bots),
        games=figures["length"].count,
        seats=seats,
        bot_win_rates=list(family(figures, "bot_win_rate").values()),
        draws=figures["draws"],
        unfinished=figures["unfinished"],
        length=figures["length"],
        lead_changes=figures.get("lead_changes"),
        branching=figures.get("branching"),
        comebacks=figures.get("comebacks"),
        metrics=family(figures, "metric"),
        verdicts=_verdicts(game, figures, tolerance),
    )


def action_use(figures: Estimates) -> list[ActionUse]:
    use, taken, gain = (family(figures, prefix) for prefix in ("use", "taken", "gain"))
    return [
        ActionUse(name=name, per_game=taken[name], when_open=share, recorded_value=gain.get(name))
        for name, share in use.items()
    ]


def parts(figures: Estimates) -> list[PartWorth]:
    found, edges = [], family(figures, "edge")
    for name, worth in family(figures, "worth").items():
        part = PartWorth(name=name, worth=worth, edge=edges[name], flag="", deals=worth.count)
        if part.edge.low > 0:
            part.flag = "strong"
        elif part.edge.high < 0:
            part.flag = "weak"
        found.append(part)
    return sorted(found, key=lambda part: -part.worth.mean)


def bans(figures: Estimates) -> list[Ban]:
    kinds: tuple[Literal["action", "part"], ...] = ("action", "part")
    found = []
    for kind in kinds:
        for name, loss in family(figures, f"ban_{kind}").items():
            ban = Ban(kind=kind, name=name, loss=loss, flag="", deals=loss.count)
            if loss.low > 0:
                ban.flag = "needed"
            elif loss.high < 0:
                ban.flag = "harmful"
            found.append(ban)
    return sorted(found, key=lambda ban: -ban.loss.mean)


def _arbitrary_deck(game: Game) -> list[str]:
    if not isinstance(game, DeckGame) or game.pool_design() is not game.design:
        return []
    if len((pool := pool_of(game)).stock):
        return []
    cards = listed_cards(pool, DeckSpace(pool).usual().tolist())
    brought = next(iter(cards)) if pool.sizes[1] == 1 else "the same deck, drawn at random"
    return [f"Every seat brought {brought}. To compare the choices, run a `kind: metagame` study."]


def warnings(game: Game, lineups: Sequence[Lineup]) -> list[str]:
    found = _arbitrary_deck(game)
    for question in Verdicts.model_fields:
        answers = {getattr(each.verdicts, question): each for each in reversed(lineups)}
        if len(clear := {k: v for k, v in answers.items() if k not in (None, UNCLEAR)}) > 1:
            cases = "; ".join(f"{in_words(k)} with {', '.join(v.bots)}" for k, v in clear.items())
            found.append(f"The verdict on {question} changes with skill: {cases}.")
    for each in lineups:
        bots = ", ".join(each.bots)
        if each.unfinished.mean > 0:
            share = f"{each.unfinished.mean:.2%}"
            found.append(f"With {bots}, {share} of games hit the turn cap unfinished.")
        if LEARNED in each.bots:
            found.append(
                "A bot taught itself this game, and the intervals are for that one bot. To see how"
                " much another would differ, name the bot learned:seed=2."
            )
        if each.peeks:
            found.append(f"The figures for {bots} come from a bot that sees hidden information.")
    return found
