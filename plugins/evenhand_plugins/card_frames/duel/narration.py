"""What a move did to creatures, life and hands, and the rules in brief."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evenhand import Guide, words
from evenhand_plugins.card_frames import table_view as table
from evenhand_plugins.card_frames.agenda import PLAY, parts_of
from evenhand_plugins.card_frames.duel.state import DRAFTING, GIFT, State
from evenhand_plugins.card_frames.duel.view import name_at, traits, with_stats

if TYPE_CHECKING:
    from evenhand_plugins.card_frames.duel.rules import CardDuel

_KEYWORDS = {
    "Guard": "Must be attacked first.",
    "Charge": "May attack in the turn that it is played.",
    "Rush": "May attack a creature in the turn that it is played.",
    "Drain": "Its attacks give you as much life as they deal damage.",
    "Lethal": "Kills any creature that it damages in a fight.",
    "Ward": "Ignores the first damage that it takes.",
    "Breakthrough": "What is left of its attack hits the opponent.",
    "Stealth": "The opponent cannot attack or choose it until it attacks.",
    "Windfury": "Attacks twice a turn.",
    "Defender": "Never attacks.",
    "Summon": "Happens when the creature is played.",
    "Freeze": "A frozen creature misses its next attack.",
    "Silence": "The creature loses its text and keywords.",
}


def _creature(game: "CardDuel", before: State, after: State, seat: int, slot: int) -> Iterator[str]:
    was_there, is_there = before.full_health[seat, slot], after.full_health[seat, slot]
    name, owner = name_at(game, before, seat, slot), f"Player {seat + 1}"
    stays = was_there and is_there and name == name_at(game, after, seat, slot)
    if was_there and not stays:
        yield f"{owner} loses {name}."
    if is_there and not stays:
        yield f"{owner} has a new {with_stats(game, after, seat, slot)}."
    if stays:
        then, now = traits(before, seat, slot), traits(after, seat, slot)
        changes = [f"gains {word}" for word in now if word not in then]
        changes += [f"loses {word}" for word in then if word not in now]
        if with_stats(game, before, seat, slot) != with_stats(game, after, seat, slot):
            changes.append(f"is now {after.attack[seat, slot]}/{after.health[seat, slot]}")
        if changes:
            yield f"{owner}'s {name} {words.listed(changes)}."


def outcome(game: "CardDuel", before: State, action: int, after: State, seat: int) -> str:
    if before.phase == DRAFTING:
        return ""
    said, (verb, card, lane) = list[str](), parts_of(action)
    for each in (1 - before.mover, before.mover):
        for slot in range(game.slots):
            said += _creature(game, before, after, each, slot)
        said += table.lasting_changes(game, before.has[each], after.has[each], each)
        held = before.hand[each].cards().tolist()
        if each == before.mover and verb == PLAY and lane < GIFT:
            held.remove(card)
        said += table.new_cards(game.parts, held, after.hand[each].cards().tolist(), each, seat)
    return " ".join(said)


def guide(game: "CardDuel") -> Guide:
    rules = [
        f"Each turn you draw a card, and have one more mana than before, up to {game.most_mana}."
        " Spend it on cards. The yellow circle is their cost.",
        "Click a creature of yours, and then the creature or player to attack. A new one waits a"
        " turn.",
        "Both creatures in a fight deal their attack, and damage lasts. 3/2 means attack 3 and"
        " health 2.",
    ]
    if game.drafts:
        rules.insert(
            0,
            f"First pick the {game.deck_size} cards of your deck."
            " Both choose from the same cards, in the open.",
        )
    rules.append(f"With {game.hand_limit} cards in your hand, you draw no more.")
    if game.second_mana:
        rules.append(
            f"Player 2 has {game.second_mana} extra mana, until a turn in which they spend it all."
        )
    if game.lanes > 1:
        rules.append("A creature attacks and guards only in its own lane.")
    goal = f"Bring your opponent from {game.life} life to 0."
    return Guide(goal, rules, table.keywords_in_use(game, _KEYWORDS))
