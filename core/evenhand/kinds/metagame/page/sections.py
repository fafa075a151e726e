"""The tables and pictures of a metagame."""

from evenhand.kinds.metagame.page import patch
from evenhand.kinds.metagame.page.findings import (
    bot_name,
    findings,
    interval,
    kinds,
    list_of,
    some,
    verdict,
    whole,
)
from evenhand.kinds.metagame.page.graph import who_beats_whom
from evenhand.kinds.metagame.summary import Building, CardUse, Choice, Metagame, MetagameSummary
from evenhand.protocol.blocks import Charts, Grid, Leading, Marked, Page, Pictures, Section
from evenhand.report import charts
from evenhand.report.sweep import SweepPage
from evenhand.report.words import capital, counted

IN_A_HEAT_MAP, IN_A_GRID = 16, 10
_TONES = {"dominant": "bad", "dead": "bad", "must-have": "changed", "viable": "good"}


def _choices(found: Metagame) -> Section:
    one, many = kinds(found)
    rows: list[list[str | Marked]] = [
        [
            choice.name,
            Marked(choice.verdict, _TONES.get(choice.verdict, "")),
            some(choice.good),
            some(choice.bad),
            interval(found.equilibrium[choice.name]),
            interval(choice.against_field),
        ]
        for choice in found.choices
    ]
    header = [capital(one), "", "Beats", "Loses to", "Share of the play", "Wins against that field"]
    about = "The shares are those at which nobody gains by switching. A draw counts as half a win."
    if found.method == "alpha-rank":
        about = (
            "The shares are those of players who copy whatever wins. A win rate of 50% means as"
            " many points as the others at the table."
        )
    return Section(f"The {many}", [about, Grid(header, rows, text_columns=4)])


def _matchups(found: Metagame, suffix: str) -> Section:
    names = [choice.name for choice in found.choices[:IN_A_HEAT_MAP]]
    cells = [
        {"row": a, "column": b, "share": found.matchups.between(a, b).mean}
        for a in names
        for b in names
    ]
    heat = charts.heat_map(cells, names, "The row's win rate, over all seats")
    blocks: list[str | Charts | Pictures] = [Charts({f"match-ups{suffix}": heat})]
    if len(names) < len(found.choices):
        blocks.append(f"These are the {len(names)} most played. summary.json has every match-up.")
    if graph := who_beats_whom(found):
        caption = "Who beats whom. An arrow points at the loser; a larger dot is played more."
        blocks.append(Pictures({caption: graph.svg()}))
    return Section(f"Match-ups{suffix}", blocks)


def _exact_matchups(found: Metagame) -> Section:
    names, between = [choice.name for choice in found.choices[:IN_A_GRID]], found.matchups.between
    rows = [[a, *("" if a == b else interval(between(a, b)) for b in names)] for a in names]
    return Section(
        "Match-ups, with intervals", [Grid(["Its win rate against", *names], rows)], folded=True
    )


def _copies(choice: Choice, card: str) -> Marked:
    count = choice.cards.get(card, 0)
    return Marked(str(count or ""), "changed" if count and card in choice.core else "")


def _card_note(card: CardUse) -> Marked:
    if not card.win_rate or card.verdict == "played":
        return Marked("")
    which = "without" if card.verdict == "must-have" else "with"
    return Marked(
        card.verdict, _TONES.get(card.verdict, ""), f"{which} it, {whole(card.win_rate.mean)}"
    )


def _lists(found: Metagame) -> Section:
    choices, uses = (
        found.choices[:IN_A_GRID],
        {c.name: c for c in found.building.cards} if found.building else {},
    )
    cards = list(dict.fromkeys([*(card for choice in choices for card in choice.cards), *uses]))
    cards.sort(key=lambda card: [-choice.cards.get(card, 0) for choice in choices])
    header = [capital(found.noun), *(choice.name for choice in choices), *[""] * bool(uses)]
    rows: list[list[str | Marked]] = [
        [card, *(_copies(c, card) for c in choices), *([_card_note(uses[card])] if uses else [])]
        for card in cards
    ]
    about = (
        "Marked counts are an archetype's core: the half of the deck that it would miss most."
        " The last column has the win rate of the best deck found without a must-have"
        f" {found.noun}, or with one that nobody plays."
    )
    return Section("The lists", [*[about] * bool(found.building), Grid(header, rows)])


def _building(building: Building) -> list[str]:
    gains = ", ".join(f"{100 * gain:.0f}" for gain in building.gains)
    rounds = counted(len(building.gains), "round")
    end = "until none gained" if building.settled else "until the rounds ran out"
    lines = [
        f"Players looked for the best answer to the field in {rounds}, {end}. Each search played"
        f" {building.search_games:,} games, and the new decks gained {gains} points. Then they"
        " looked for other archetypes. Every figure is from games played after that."
    ]
    if fresh := building.fresh:
        lines.append(
            f"The fresh search's deck wins {interval(fresh.win_rate)}: {list_of(fresh.cards)}."
        )
    return lines


def _method(found: Metagame) -> Section:
    blocks: list[str | Grid] = [
        f"{capital(bot_name(found.bot))} played every seat, in {found.games:,} games."
        " More went to the match-ups on which the shares depend. Intervals cover the luck of the"
        " games, not that of a search or of a bot's training.",
        *(_building(found.building) if found.building else ()),
    ]
    if others := [each for each in found.opinions if each.bot != found.bot]:
        header = [
            "Win rate against the others",
            *(capital(bot_name(b)) for b in [found.bot, *(o.bot for o in others)]),
        ]
        rows = [
            [
                c.name,
                interval(c.against_others),
                *(interval(o.against_others[c.name]) for o in others),
            ]
            for c in found.choices
        ]
        blocks.append(Grid(header, rows))
    return Section("How this was found", blocks, folded=True)


def sections(found: Metagame, suffix: str = "") -> list[Section]:
    """`suffix` says which version of the game this is, where a page has two."""
    parts = [
        _choices(found),
        *[_lists(found)] * found.has_lists,
        _exact_matchups(found),
        _method(found),
    ]
    parts = [Section(each.title + suffix, each.blocks, each.folded) for each in parts]
    return [parts[0], _matchups(found, suffix), *parts[1:]]


def folded(parts: list[Section]) -> list[Section]:
    return [Section(each.title, each.blocks, folded=True) for each in parts]


def page(summary: MetagameSummary) -> Page:
    result = SweepPage(*verdict(summary), findings(summary), sections(summary))
    result.titles = {f"win_rate/{c.name}": f"The win rate of {c.name}" for c in summary.choices}
    if change := summary.patch:
        before = change.before
        result.findings = [
            *patch.findings(before, summary),
            f"Now: {result.verdict}",
            *result.findings,
        ]
        result.verdict, result.tone = patch.verdict(before, summary)
        changes = Leading("The patch", change.changes, lines=change.changes)
        old = folded(sections(before, " before the patch"))
        result.sections = [changes, patch.section(before, summary), *result.sections, *old]
    return result
