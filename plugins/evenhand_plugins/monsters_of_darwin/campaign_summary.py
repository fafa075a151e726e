"""What a campaign study finds."""

from dataclasses import dataclass

from evenhand import Estimate, Summary


@dataclass(frozen=True)
class Progress:
    """Means over the campaigns, after some matches. A drift is from the starting monsters."""

    new_monsters_per_match: Estimate
    chromosomes: Estimate
    attack_drift: Estimate
    defence_drift: Estimate
    power_drift: Estimate
    turns_per_session: Estimate
    air_share: Estimate
    earth_share: Estimate
    water_share: Estimate
    fire_share: Estimate

    @property
    def shares(self) -> dict[str, Estimate]:
        """Of the collections, by element."""
        return {
            "air": self.air_share,
            "earth": self.earth_share,
            "water": self.water_share,
            "fire": self.fire_share,
        }


Courses = dict[str, list[Progress]]
"""With no coupling and with each crossover: the progress after each of the summary's `matches`."""


@dataclass(frozen=True)
class Bots:
    usual: str
    keen: str


class CampaignSummary(Summary):
    campaigns: int
    matches: list[int]
    crossover: str
    starting_chromosomes: int
    bots: Bots
    usual: Courses
    keen: Courses
    matches_drawn: int
    founders: dict[str, str]
    """SVG by caption, as are `gallery` and `trees`."""
    gallery: dict[str, str]
    trees: dict[str, str]
