"""The messages that a client may send. docs/play-protocol.md has them, and the server's."""

import unicodedata
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

VERSION = 1
MAX_MESSAGE = 4096  # bytes
MAX_NAME = 40


class Refusal(Exception):
    """A message that is answered with an error, and changes nothing."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Hello(_Message):
    type: Literal["hello"]
    protocol: int = VERSION
    name: str
    kind: Literal["person", "bot"] = "bot"
    token: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{16,128}$")

    @field_validator("name")
    @classmethod
    def _readable(cls, name: str) -> str:
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            raise ValueError(f"a name is 1 to {MAX_NAME} printable characters")
        return name


class Join(_Message):
    type: Literal["join"]
    game: str
    design: str | None = None
    options: dict[str, bool | int | str | None] = {}
    bot: str | None = None
    clients: int | None = Field(default=None, ge=1)
    deck: str | None = None
    bot_deck: str | None = None


class Act(_Message):
    type: Literal["act"]
    step: int
    action: int | Annotated[str, Field(pattern=r"^-?[0-9]{1,19}$")]


class Pick(_Message):
    type: Literal["pick"]
    step: int
    pick: list[int]


class Plain(_Message):
    type: Literal["start", "cancel", "leave", "resume", "leaderboard", "history"]


Message = Hello | Join | Act | Pick | Plain
_ANY: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def parse(text: str | None) -> Message:
    if text is None:
        raise Refusal("malformed", "Send JSON as text, not as bytes.")
    try:
        return _ANY.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{key}: " for key in first["loc"][1:2])
        cause = first["msg"].removeprefix("Value error, ")
        raise Refusal("malformed", f"{place}{cause}"[:300] + ".") from None
