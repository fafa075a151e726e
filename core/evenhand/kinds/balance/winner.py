"""The design that a balance study recommends, and the other offers: their files and pictures."""

from pathlib import Path

from pydantic import JsonValue

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate, Footing
from evenhand.kinds.balance.cautions import met
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.summary import DesignFacts, DesignRow, Fix, Offer, Suggestion
from evenhand.protocol.design import Design
from evenhand.protocol.game import Game
from evenhand.protocol.params import given
from evenhand.sheets.options_file import write_options
from evenhand.sheets.rules_file import rules_path, write_rules

MAX_PICTURES = 30
SAMPLE_PICTURES = 4  # where only the rules change
OTHER_FIXES = "ladder"  # their folder


def best_file(brief: Brief) -> str:
    return "best" + (brief.game.design.suffix if brief.game.design else ".csv")


def rules_file(brief: Brief) -> str | None:
    """For a study that may change the rules of a game whose design has no place for them."""
    wanted = brief.game.design and (brief.study.rule_changes or brief.variants.tuned)
    return rules_path(Path(best_file(brief))).name if wanted else None


def _has_other_fixes(brief: Brief) -> bool:
    return bool(brief.edit_goals or brief.study.rule_changes)


def fix_files(brief: Brief) -> list[str]:
    others = [OTHER_FIXES] if _has_other_fixes(brief) else []
    return [best_file(brief), *filter(None, [rules_file(brief)]), *others]


def rules_of(brief: Brief, case: Candidate) -> dict[str, JsonValue]:
    """The options that its footing changes, and those that the study tunes."""
    return {**case.footing.rules, **brief.on(case.footing).rules(case.values)}


def write_design(brief: Brief, case: Candidate, path: Path) -> None:
    rules = rules_of(brief, case)
    if not (design := brief.on(case.footing).design(case.values)):
        write_options(path, given(brief.game) | rules)
        return
    design.write(path)
    if rules_file(brief):
        files = {
            k: v
            for k, v in given(brief.game).items()
            if isinstance(v, Path) and k in brief.study.rules
        }
        write_rules(path, {**brief.study.rules, **files, **rules})


def _offer(outcome: Outcome, case: Candidate) -> Offer:
    figures = outcome.on_goals(outcome.final_scores.of(case))
    return Offer(
        figures=figures,
        met={label: met(goal, figures[label]) for label, goal in outcome.goals.items()},
        missed=[label for label, goal in outcome.goals.items() if goal.missed(figures[label])],
    )


def _fix(outcome: Outcome, case: Candidate, folder: Path, name: str = "") -> Fix:
    """All but the pick are written here."""
    brief, offer = outcome.brief, _offer(outcome, case)
    variants, file = brief.on(case.footing), best_file(brief)
    counted = [offer.figures[label].mean for label in brief.edit_goals]
    edits = counted[0] if counted else variants.edits(case.values)
    if case is not outcome.final.pick:
        file = f"{OTHER_FIXES}/{name}edits-{edits:.3g}{Path(file).suffix}"
        write_design(brief, case, folder / file)
    return Fix(
        **dict(offer),
        edits=edits,
        file=file,
        changes=variants.changes(case.values),
        rules=rules_of(brief, case),
        rule_changes=case.footing.words,
    )


def write_fixes(outcome: Outcome, folder: Path) -> tuple[list[Fix], list[Fix]]:
    """Write the other fixes. Gives the smaller ones with the pick last, and the alternatives."""
    final = outcome.final
    if not _has_other_fixes(outcome.brief):
        return [], []
    (folder / OTHER_FIXES).mkdir()
    ladder = [_fix(outcome, case, folder) for case in (*final.smaller_fixes, final.pick)]
    others = enumerate(final.alternatives, 1)
    return ladder, [_fix(outcome, case, folder, f"other-{n}-") for n, case in others]


def suggestions(outcome: Outcome) -> list[Suggestion]:
    return [
        Suggestion(**dict(_offer(outcome, c)), words=c.footing.words[0], rules=c.footing.rules)
        for c in outcome.final.suggestions
    ]


def _drawn(design: Design | None, game: Game) -> dict[str, str]:
    return {k: picture.svg() for k, picture in design.pictures(game).items()} if design else {}


def _pictures(brief: Brief, pick: Candidate) -> tuple[dict[str, str], dict[str, str]]:
    """Of several, such as cards, those that change. Also each of those as it was."""
    variants = brief.on(pick.footing)
    drawn = _drawn(variants.design(pick.values), variants.game)
    if brief.from_nothing:
        return dict(list(drawn.items())[:MAX_PICTURES]), {}
    was = _drawn(variants.game.design, variants.game)
    changed = [name for name in drawn if drawn[name] != was.get(name)][:MAX_PICTURES]
    shown = changed
    if brief.pool or len(drawn) == 1:
        shown = list(drawn)[:MAX_PICTURES]
    elif not changed and pick.footing.rules:
        before = _drawn(brief.on(Footing()).game.design, brief.game)
        shown = [name for name in drawn if drawn[name] != before.get(name)][:SAMPLE_PICTURES]
    return {k: drawn[k] for k in shown}, {k: was[k] for k in changed if k in was}


def design_facts(brief: Brief, pick: Candidate) -> DesignFacts:
    """The design as a grid, with each value beside the one that it replaces."""
    variants = brief.on(pick.footing)
    design = variants.game.design
    edited = design is not None and not brief.from_nothing
    columns, new = design.grid(variants.completed(pick.values[None])[0]) if design else ([], [])
    old: list[tuple[str, dict[str, float | str]]] = (
        design.grid(variants.start)[1] if edited else new
    )
    rows = [
        DesignRow(name=name, values=now, before={k: v for k, v in was.items() if v != now[k]})
        for (name, now), (_, was) in zip(new, old, strict=True)
    ]
    pictures, before = _pictures(brief, pick)
    return DesignFacts(
        columns=columns,
        rows=rows,
        notes=(brief.pool or brief.game.design).notes() if edited else [],
        rules_before=variants.rules(variants.start),
        changes=variants.design_changes(pick.values) if edited else [],
        pictures=pictures,
        pictures_before=before,
    )
