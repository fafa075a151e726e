"""The study that `evenhand balance --metagame` writes from its options."""

from evenhand.kinds.balance.of_metagame.settings import USUAL_EDITS, USUAL_OBJECTIVES
from evenhand.kinds.balance.plausible import USUAL_SHARE
from evenhand.pipeline.drafting import Draft, Options, aimed


class MetagameDraft(Draft):
    def take(self, options: Options) -> None:
        # With none of these, the study's own defaults serve: they know how many choices there are.
        if options.objectives or options.targets or options.max_edits is not None:
            aims = aimed(self.game, USUAL_OBJECTIVES, options.objectives, options.targets)
            aims.setdefault("edits", {"at_most": USUAL_EDITS})
            if options.max_edits is not None:
                aims["edits"] = {"at_most": options.max_edits}
            self.study["objectives"] = aims
        super().take(Options(locks=options.locks, within=options.within))
        self.study.setdefault("plausible", USUAL_SHARE)
