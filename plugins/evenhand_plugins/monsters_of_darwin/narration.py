"""Wounds, births and sessions won, and the rules in brief."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from evenhand import Guide, Picture, words
from evenhand_plugins.monsters_of_darwin import art
from evenhand_plugins.monsters_of_darwin.genes import FULL_FORCE
from evenhand_plugins.monsters_of_darwin.state import COUPLE, DECIDING, DECK, DUEL, Player, State
from evenhand_plugins.monsters_of_darwin.view import WIDTH, monster_name

if TYPE_CHECKING:
    from evenhand_plugins.monsters_of_darwin.rules import MonstersOfDarwin


def _hit(game: "MonstersOfDarwin", state: State, seat: int) -> str:
    target = state.players[seat]
    force = int(target.force[target.played])
    damage = min(game.damage(state.players[1 - seat], target), force)
    left = force - damage
    name = f"Player {seat + 1}'s {monster_name(game, target, target.played)}"
    if not damage:
        return f"{name} is unhurt."
    return f"{name} loses {damage} force, and {f'has {left} left' if left else 'is beaten'}."


def _birth(game: "MonstersOfDarwin", before: State, after: State) -> str:
    parents = words.listed([monster_name(game, each, each.played) for each in before.players])
    keeper, child = after.players[before.mover], before.players[before.mover].size
    return (
        f"{monster_name(game, keeper, child)} is born to Player {before.mover + 1}:"
        f" {art.described(keeper.genes[child])}. Its parents, {parents}, leave the session."
    )


def _gainer(before: State, after: State, count: str) -> str:
    gained = (
        n for n in range(2) if getattr(after.players[n], count) > getattr(before.players[n], count)
    )
    return next((f"Player {seat + 1}" for seat in gained), "Nobody")


def _session(game: "MonstersOfDarwin", before: State, after: State) -> str:
    if after.match > before.match and game.matches > 1:
        return f"{_gainer(before, after, 'matches')} wins match {before.match + 1}."
    first, second = (player.sessions for player in after.players)
    winner = _gainer(before, after, "sessions")
    return f"{winner} wins session {before.session + 1}. Sessions stand {first} to {second}."


def outcome(game: "MonstersOfDarwin", before: State, action: int, after: State, seat: int) -> str:
    if before.phase != DECIDING:
        return ""
    said = [_hit(game, before, 1 - before.mover)] if action == DUEL else []
    if after.births > before.births:
        said.append(_birth(game, before, after))
    elif action == COUPLE or game.strike_back:
        said.append(_hit(game, before, before.mover))
    if after.all_sessions > before.all_sessions:
        said.append(_session(game, before, after))
    return " ".join(said)


def _family(game: "MonstersOfDarwin", members: list[tuple[Player, int]]) -> Picture:
    picture = Picture(WIDTH, 290)
    picture.rect(0, 0, WIDTH, picture.height, rx=14, fill="#2b211d")
    picture.text(WIDTH / 2, 36, "A new monster is born", 26, "middle", fill=art.PAPER)
    for place, (player, monster) in enumerate(members):
        name, genes = monster_name(game, player, monster), tuple(player.genes[monster].tolist())
        force = int(player.force[monster]) or FULL_FORCE
        picture.group(30 + 240 * place, 52).stamp(art.draw_card, name, genes, force)
    for x, sign in ((230, "+"), (470, "=")):
        picture.text(x, 180, sign, 48, "middle", fill=art.PAPER)
    return picture


def frames(
    game: "MonstersOfDarwin", state: State, action: int, chance: Any, seat: int
) -> Iterator[Picture]:
    mover, other = state.players[state.mover], state.players[1 - state.mover]
    if action == COUPLE and game.compatible(mover, other):
        parents = [(mover, mover.played), (other, other.played)]
        forces = [int(player.force[monster]) for player, monster in parents]
        game.couple(state, mover, other, chance.genes)
        for (player, monster), force in zip(parents, forces, strict=True):
            player.force[monster] = force  # as they were on the table
        yield _family(game, [*parents, (mover, mover.size - 1)])


def guide(game: "MonstersOfDarwin") -> Guide:
    sessions = words.counted(game.sessions_to_win, "session")
    goal = f"Be first to win {sessions}"
    choice = "You then duel or couple." if game.coupling else "They then duel."
    less = "otherwise 1 less" if game.neutral_bonus else "1 less if it is ruled"
    keywords = {
        "A, D": "Attack and defence.",
        "Force": f"The red dots. A monster starts each session with {FULL_FORCE}, and is out at 0.",
        "Elements": "Air rules earth, earth rules water, water rules fire, and fire rules air.",
        "Duel": "Your monster deals its attack, less the other's defence. It deals 1 more if its"
        f" element rules, and {less}." + " The other strikes back." * game.strike_back,
    }
    if game.coupling:
        keywords["Couple"] = (
            "It works if your element rules and the two forces differ by 2 or more. Both parents"
            " leave the session, and their child joins it on your side, and stays"
            " in your collection. If it fails, your monster is hit."
        )
    return Guide(
        f"{goal}, in more of the {game.matches} matches." if game.matches > 1 else f"{goal}.",
        [
            f"For each session, both bring {DECK} monsters from their collections.",
            f"On your turn, show a monster, and the other player answers with one. {choice}",
            "A session ends when a player has no monster left. The one with more force wins it.",
        ],
        keywords,
    )
