"""The server's bots, in the order and the words that a lobby offers them in."""

from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import has_rivals
from evenhand.protocol.params import first_paragraph
from evenhand.protocol.specs import format_spec, parse_spec

SLIPS = 0.3  # the share of a gentle bot's moves that are random
_RANDOM = Game.default_bot


def gentle_bot(game: Game) -> str:
    """The lowest rung of its ladder that tries, or else its own bot with slips."""
    if game.default_bot == _RANDOM or not has_rivals(game):  # a partner should play well
        return game.default_bot
    if rungs := [spec for spec in game.ladder[:-1] if spec not in (_RANDOM, game.default_bot)]:
        return rungs[0]
    name, values = parse_spec(game.default_bot)
    return format_spec(name, values | {"deviation": SLIPS})


def described(spec: str, bot: Bot, game: Game) -> dict[str, object]:
    # The later of two roles wins.
    roles = {
        parse_spec(game.search_bot)[0]: ("Thinking bot", "Tries many ways that the game could go."),
        game.default_bot: ("Strong bot", "Plays to win."),
        _RANDOM: ("Random bot", "Makes any move that the rules allow."),
    }
    if (gentle := gentle_bot(game)) != game.default_bot:
        roles[gentle] = "Gentle bot", "Knows the game, but makes mistakes. Good for a first game."
    title, about = roles.get(spec, (spec, first_paragraph(type(bot)).replace("`", "")))
    if title.isidentifier():
        title = f"{title.replace('_', ' ').capitalize()} bot"
    return {"name": spec, "title": title, "about": about, "peeks": bot.peeks, "main": spec in roles}
