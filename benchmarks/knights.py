"""Knights and Crosses between `evaluator` bots, beside the stated speed of the original."""

import common

import evenhand

ORIGINAL = 19  # games per CPU-second; that program is not run here
GAMES = 30_000


def rate() -> float:
    return GAMES / common.cpu_seconds(
        lambda: evenhand.simulate("knights_and_crosses", "evaluator", games=GAMES)
    )


if __name__ == "__main__":
    print("Knights and Crosses, evaluator against itself")
    common.race({"the original, as stated": lambda: ORIGINAL, "Evenhand": rate}, 3, "games/s")
