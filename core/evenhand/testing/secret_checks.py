"""What a game with secret moves must do: tell no seat of one, and keep it out of sight."""

from evenhand.engine.secrecy import is_secret, look_alike, redealt, state_after
from evenhand.engine.stepping import Play
from evenhand.protocol.streams import stream
from evenhand.testing.game_checks import Trial, require, snapshot

REDEALS = 64


def _is_drawn_afresh(play: Play, pair: tuple[int, int], seat: int) -> bool:
    """Whether `redeal` guesses between two moves, which the mover could make whatever it held."""
    game, after, guessed = play.game, state_after(play.game, play.state, pair[0]), set()
    for number in range(REDEALS):
        before, guess = (redealt(game, state, seat, number) for state in (play.state, after))
        moves: list[int] = []
        game.legal(before, moves)
        if moves != play.moves:
            return False
        guessed |= {m for m in pair if snapshot(state_after(game, before, m)) == snapshot(guess)}
    return guessed == set(pair)


def _check_alike_moves(play: Play, one: int, other: int, seat: int, where: str) -> None:
    game, state = play.game, play.state
    leak = f"Seat {seat} cannot see whether {one} or {other} was played {where}, yet"
    if_open = "If the move is open, have observe() show it and redeal() leave it."
    told, secret = game.announce(state, one, seat), is_secret(game, state, one, seat)
    if told == game.announce(state, other, seat):
        require(secret, f"{leak} its bot hears which. Have secret() return True. {if_open}")
        return
    # A hidden card may be shown and then shuffled away, and a game need not remember that.
    declared = all(game._evenhand_secret(state, move, seat) for move in (one, other))
    require(
        not (declared or _is_drawn_afresh(play, (one, other), seat)),
        f"{leak} announce() tells it '{told}'. Give both the same words. {if_open}",
    )


def secret_moves(trial: Trial) -> None:
    """Nothing tells a seat a move that `redeal` treats as hidden from it, and the reverse."""
    game, called_secret, kept_secret = trial.table, "", False
    for play, where in trial.positions():
        rng, moves = stream(where), play.moves
        others = [seat for seat in range(game.players) if seat != play.seat]
        if len(moves) == 1 or not others:
            continue
        rng.shuffle(moves)
        one, other, seat = moves[0], moves[1], rng.choice(others)
        if look_alike(game, play.state, one, other, seat):
            kept_secret = True
            _check_alike_moves(play, one, other, seat, where)
        elif all(game._evenhand_secret(play.state, move, seat) for move in (one, other)):
            called_secret = f"{one} and {other} {where}"
    require(
        kept_secret or not called_secret,
        f"secret() keeps moves such as {called_secret} from a seat, but they show in the state."
        " Leave them out of observe(), and have redeal() draw them afresh.",
    )
