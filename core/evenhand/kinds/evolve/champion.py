"""champion.json: an evolved bot, saved so that other studies can name it."""

from collections.abc import Mapping
from pathlib import Path

from evenhand.files import write_json
from evenhand.loading.plugins import SAVED_BOT
from evenhand.pipeline.layout import path_from
from evenhand.protocol.bot import Bot
from evenhand.protocol.params import given

CHAMPION = "champion.json"


def write_champion(
    path: Path, game: str, bot: Bot, evolved: Mapping[str, object], home: Path
) -> None:
    """Files are named from `home`, the folder in which it will be kept."""

    def portable(value: object) -> object:
        if isinstance(value, Path):
            return path_from(home, value.resolve())
        return value if isinstance(value, int | float | list | None) else str(value)

    saved: dict[str, object] = {
        "format": SAVED_BOT[0],
        "format_version": SAVED_BOT[1],
        "game": game,
    }
    saved["bot"] = portable(getattr(type(bot), "_file", bot.name))
    saved["parameters"] = {k: portable(v) for k, v in {**given(bot), **evolved}.items()}
    write_json(path, saved)
