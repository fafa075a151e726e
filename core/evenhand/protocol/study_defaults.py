"""The part of a game that studies fall back on where they do not say."""

from typing import Any, ClassVar


class StudyDefaults:
    effort: ClassVar[float] = 1.0
    """Roughly how many times longer an action takes than a simple one; sizes the jobs."""
    usual_length: ClassVar[int] = 30
    """Roughly how many actions a game takes; sizes the jobs."""
    default_bot: ClassVar[str] = "random"
    """The bot that studies use unless they are told another. If it is not set, one is learned."""
    ladder: ClassVar[tuple[str, ...]] = ("random",)
    """Quick bots from weak to strong. Reports give each result under every one."""
    search_bot: ClassVar[str] = "mcts"
    """The bot whose effort a playtest doubles, to see how much skill pays."""
    default_objectives: ClassVar[dict[str, dict[str, Any]]] = {"seat_balance": {}}
    """What a balance study aims for when it does not say."""

    _evenhand_foreign: ClassVar[bool] = False
    """Whether its rules run elsewhere. If it then offers less: what it lacks, and what to add."""
    _evenhand_no_steps: ClassVar[tuple[str, str] | None] = None
    _evenhand_no_trials: ClassVar[tuple[str, str] | None] = None

    def default_study(self) -> dict[str, Any]:
        """Keys for the study that `evenhand balance` writes, where the usual ones do not suit."""
        return {}

    def alternatives(self) -> dict[str, dict[str, Any]]:
        """Rules options for a balance study to try and perhaps suggest, by their words."""
        return {}
