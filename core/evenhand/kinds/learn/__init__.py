"""The learn study, and the bot that it trains."""

from evenhand.kinds.learn.bot import Learned
from evenhand.kinds.learn.work import Learn
from evenhand.protocol.hookspecs import hookimpl


@hookimpl
def evenhand_studies() -> list[type[Learn]]:
    return [Learn]


@hookimpl
def evenhand_bots() -> list[type[Learned]]:
    return [Learned]
