"""A learned bot's file: a saved bot, with its knowledge beside its parameters."""

import base64
import hashlib
import json
import zlib
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from evenhand.errors import InputError
from evenhand.files import read_versioned, write_json
from evenhand.learning.columns import record_columns
from evenhand.learning.knowledge import Knowledge
from evenhand.learning.senses import FIRST_WORD, Senses
from evenhand.learning.shapes import Shape
from evenhand.loading.plugins import KNOWLEDGE, SAVED_BOT
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.records import class_of, layout

VERSION = 1
MOST_BYTES = 40_000_000


class _Head(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    senses: Senses
    shape: Shape | None


def packed(knowledge: Knowledge) -> bytes:
    """A line of JSON and then the weights, deflated."""
    head = _Head(senses=knowledge.senses, shape=knowledge.shape).model_dump_json().encode()
    return zlib.compress(head + b"\n" + knowledge.weights(), 1)


def unpacked(data: bytes) -> Knowledge:
    line, _, weights = zlib.decompressobj().decompress(data, MOST_BYTES).partition(b"\n")
    head = _Head.model_validate_json(line)
    return Knowledge.from_weights(head.senses, head.shape, weights)


def _state_digest(game: Game) -> str:
    cls: type = class_of(game)
    if not is_kernel(cls):
        return "plain"
    columns = record_columns(type(game).state)  # type: ignore[arg-type]
    fields = [(c.path, c.offset, c.kind.str, c.shape) for c in columns]
    return hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:16]


def write_bot(path: Path, knowledge: Knowledge, game: Game) -> None:
    known = {"version": VERSION, "state": _state_digest(game), "parts": len(game.parts)}
    write_json(
        path,
        {
            "format": SAVED_BOT[0],
            "format_version": SAVED_BOT[1],
            "game": game.name,
            "bot": "learned",
            "parameters": {},
            KNOWLEDGE: known | {"network": base64.b64encode(packed(knowledge)).decode()},
        },
    )


def _misfit(saved: dict[str, object], knowledge: Knowledge, game: Game) -> str:
    known, senses = saved[KNOWLEDGE], knowledge.senses
    assert isinstance(known, dict)
    if saved.get("game") != game.name:
        return f"learned {saved.get('game')}, not {game.name}"
    if senses.players != game.players:
        return f"learned with {senses.players} players, not {game.players}"
    if known.get("parts") != len(game.parts):
        return f"learned another design: it knows {known.get('parts')}, of {len(game.parts)} here"
    if known.get("state") == _state_digest(game) and bool(knowledge.shape) != is_kernel(
        class_of(game)
    ):
        words = knowledge.shape.words if knowledge.shape else layout(type(game).state).size // 8  # type: ignore[arg-type]
        if max(senses.source, default=0) < FIRST_WORD + words:
            return ""
    return f"learned a version of {game.name} whose state had other fields"


def read_bot(path: Path, game: Game) -> Knowledge:
    saved, again = read_versioned(path, *SAVED_BOT), "Train another with `evenhand learn`."
    known = saved.get(KNOWLEDGE)
    if not isinstance(known, dict):
        raise InputError("is not a learned bot", "Name a file that `evenhand learn` wrote.", path)
    if known.get("version") != VERSION:
        cause = f"has knowledge of version {known.get('version')!r}; this release reads {VERSION}"
        raise InputError(cause, "Upgrade Evenhand.", path)
    try:
        knowledge = unpacked(base64.b64decode(known["network"], validate=True))
    except (KeyError, TypeError, ValueError, zlib.error):
        raise InputError("the bot's knowledge is cut off or damaged", again, path) from None
    if cause := _misfit(saved, knowledge, game):
        raise InputError(f"the bot {cause}", again, path)
    return knowledge
