"""The balance study: search for a better design, then measure it on games it has not seen."""

from evenhand.kinds.balance.work import Balance
from evenhand.protocol.hookspecs import hookimpl


@hookimpl
def evenhand_studies() -> list[type[Balance]]:
    return [Balance]
