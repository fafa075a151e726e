"""What to tell a designer about one level."""

from evenhand import words
from evenhand_plugins.match3.studies.playtest_summary import Flag, RatedLevel
from evenhand_plugins.match3.studies.rating import NEAR_MISS

COMMON_SHUFFLES = 0.2


def _skill_text(level: RatedLevel) -> str:
    random, careful = words.percent(level.random), words.percent(level.careful)
    return f"Random moves win {random}, and careful play {careful}."


def _impossible_text(level: RatedLevel) -> str:
    longest = level.by_moves[-1]
    return (
        f"Careful play wins {words.percent(level.careful)}, mostly for want of"
        f" {level.goals[0].goal}. With {longest.moves} moves, players would win"
        f" {words.percent(longest.rate)}."
    )


def _spike_text(level: RatedLevel) -> str:
    wanted = level.neighbours
    assert wanted is not None
    if enough := [at.moves for at in level.by_moves if at.mean >= wanted]:
        fix = f"{enough[0]} moves, not {level.moves}, would match them."
    else:
        fix = f"Even {level.by_moves[-1].moves} moves would not match them: ease its goals."
    return f"It wins {words.percent(level.win_rate)}, and the levels around it {wanted:.0%}. {fix}"


def flag_text(level: RatedLevel, flag: Flag) -> str:
    if flag == "impossible":
        return _impossible_text(level)
    if flag == "spike":
        return _spike_text(level)
    return _skill_text(level)


def _about_losses(level: RatedLevel) -> list[str]:
    found, goal = [], level.goals[0]
    if goal.missed and len(level.goals) > 1:
        found.append(
            f"The goal {goal.goal} is missed most: in {words.percent(goal.missed)} of losses."
        )
    if level.near_misses:
        near = (
            f"{words.percent(level.near_misses)} of losses are within {NEAR_MISS} moves of a win."
        )
        rates = {at.moves: at.rate for at in level.by_moves}
        if more := rates.get(level.moves + 5):
            near += f" Five more moves would bring the win rate to {words.percent(more)}."
        found.append(near)
    return found


def findings(level: RatedLevel) -> list[str]:
    found = [f"{flag.capitalize()}. {flag_text(level, flag)}" for flag in level.flags]
    if all(flag == "spike" for flag in level.flags):  # any other has given these rates
        clear = level.careful.low > level.random.high
        found.append(f"Skill counts. {_skill_text(level)}" if clear else _skill_text(level))
    found += _about_losses(level)
    if attempts := level.attempts:
        found.append(
            f"A player needs {words.interval(attempts.average)} attempts on average, and nine in"
            f" ten are through within {attempts.nine_in_ten.mean}."
        )
    if level.dead_boards.mean:
        found.append(f"{words.percent(level.dead_boards)} of runs end on a dead board. Open it up.")
    if level.shuffled.low > COMMON_SHUFFLES:
        found.append(f"{words.percent(level.shuffled)} of runs need a shuffle. Try fewer colours.")
    return found
