"""The design that a balance study recommends, and the other offers: their files and pictures."""

from pathlib import Path

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate
from evenhand.kinds.balance.cautions import met
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.summary import DesignFacts, DesignRow, Fix, Offer, Suggestion
from evenhand.protocol.params import given
from evenhand.protocol.records import Array
from evenhand.sheets.options_file import write_options

MAX_PICTURES = 16
SMALLER_FIXES = "ladder"  # their folder


def best_file(brief: Brief) -> str:
    return "best" + (brief.game.design.suffix if brief.game.design else ".csv")


def write_design(brief: Brief, values: Array, path: Path) -> None:
    if design := brief.variants.design(values):
        design.write(path)
    else:
        write_options(path, given(brief.game) | brief.variants.rules(values))


def _offer(outcome: Outcome, case: Candidate) -> Offer:
    figures = outcome.on_goals(outcome.final_scores.of(case))
    return Offer(
        figures=figures, met={k: met(goal, figures[k]) for k, goal in outcome.goals.items()}
    )


def write_fixes(outcome: Outcome, folder: Path) -> list[Fix]:
    """Write the smaller fixes. Gives them, and last the pick."""
    brief, final, fixes = outcome.brief, outcome.final, []
    if not brief.edit_goals:
        return []
    (folder / SMALLER_FIXES).mkdir()
    for case in (*final.smaller_fixes, final.pick):
        offer, file = _offer(outcome, case), best_file(brief)
        edits = offer.figures[brief.edit_goals[0]].mean
        if case is not final.pick:
            file = f"{SMALLER_FIXES}/edits-{edits:.3g}{Path(file).suffix}"
            write_design(brief, case.values, folder / file)
        changes = brief.variants.changes(case.values)
        fixes.append(Fix(**dict(offer), edits=edits, file=file, changes=changes))
    return fixes


def suggestions(outcome: Outcome) -> list[Suggestion]:
    return [
        Suggestion(**dict(_offer(outcome, case)), words=case.words, rules=case.rules)
        for case in outcome.final.suggestions
    ]


def design_facts(brief: Brief, values: Array) -> DesignFacts:
    """The design as a grid, with each value beside the one that it replaces."""
    variants, design, best = brief.variants, brief.game.design, brief.variants.design(values)
    edited = design is not None and not brief.from_nothing
    columns, new = design.grid(values) if design else ([], [])
    old: list[tuple[str, dict[str, float | str]]] = (
        design.grid(variants.start)[1] if edited else new
    )
    rows = [
        DesignRow(name=name, values=now, before={k: v for k, v in was.items() if v != now[k]})
        for (name, now), (_, was) in zip(new, old, strict=True)
    ]
    drawn = {k: p.svg() for k, p in best.pictures(brief.game).items()} if best else {}
    was = {k: p.svg() for k, p in design.pictures(brief.game).items()} if edited else {}
    if len(drawn) > MAX_PICTURES:  # of a deck, only the cards that changed
        changed = [k for k in drawn if drawn[k] != was.get(k)]
        drawn = {k: drawn[k] for k in changed[:MAX_PICTURES]}
        was = {k: svg for k, svg in was.items() if k in drawn}
    return DesignFacts(
        columns=columns,
        rows=rows,
        notes=design.notes() if edited else [],
        rules_before=variants.rules(variants.start),
        changes=best.changes(design) if best and edited else [],
        pictures=drawn,
        pictures_before={k: svg for k, svg in was.items() if svg != drawn.get(k)},
    )
