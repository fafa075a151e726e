"""A report's verdict and findings, kept beside it for the terminal, the index and other reports."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from evenhand.pipeline.claims import stored
from evenhand.pipeline.layout import Results
from evenhand.protocol.summary import SUMMARY, Summary, common_fields


class Headline(BaseModel):
    verdict: str = ""
    findings: list[str] = []
    details: list[str] = []
    """What the page shows in pictures."""

    def text(self) -> str:
        lines = [self.verdict, *(f"- {finding}" for finding in self.findings)]
        return "\n".join([*lines, "", *self.details] if self.details else lines)


@dataclass(frozen=True)
class Reported:
    folder: Path
    summary: Summary
    headline: Headline
    """Empty if the study's cache has gone."""


def reported_in(folder: Path) -> Reported | None:
    """None unless a study has written its report there."""
    data = stored(folder / "summary.json")
    if data.get("format") == SUMMARY[0] and (folder / "report.html").is_file():
        headline = Headline.model_validate(stored(Results(folder).headline_file))
        return Reported(folder, common_fields(data), headline)
    return None
