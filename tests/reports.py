"""Studies, each with what its report must say: some of it in order, and some anywhere."""

from helpers import SMALL_BALANCE, write_deck

NAMES = ["</script><script>document.title='x'</script>", "=1+1", "a.b[0] {{ 1 }} &amp;", "Ü'ber"]
DECK = {"game": "top_trumps", "design": "deck.csv"}
STUDIES = {
    "balance": (
        SMALL_BALANCE
        | DECK
        | {"compare_bots": ["greedy"]}
        | {"objectives": {"dominated_pairs": {"at_most": 0}, "closeness": {"bot": "rank"}}},
        ["every target is met", "What to change", "The figures", "The Pareto front"],
        ["Convergence", "Search scores against fresh scores", "The result under each bot", *NAMES],
    ),
    "missed": (
        SMALL_BALANCE
        | {"objectives": {"closeness": {"bot": "random", "at_most": 0.01}}, "runs": 2}
        | {"final_games": 2000},
        ["but misses the target", "That misses the target of at most", "is only noise"],
        ["Over all designs on the fronts"],
    ),
    "playtest": (
        DECK | {"kind": "playtest", "games": 100, "ladder": {"doublings": 1}, "tolerance": 0.5},
        ["seats are even", "What each card is worth", "At each skill level", "Does skill pay?"],
        ["How games go", "What the bots do", "What a player cannot do without", *NAMES],
    ),
    "sweep": (
        {"kind": "tournament", "game": "pig", "bots": ["hold", "random"], "games": 50}
        | {"sweep": {"rules.head_start": [0, 50]}},
        ["“head start”", "The effect of “head start”", "Ratings", "Head to head"],
        ["The rating of hold"],
    ),
    "evolve": (
        {"kind": "evolve", "game": "pig", "population": 6, "generations": 3, "fresh_games": 100}
        | {"runs": 2},
        ["The evolved champion", "By generation"],
        ["for this saved champion. Another evolution gives another", "Those of 2 runs took from"],
    ),
}


def write_named_deck(folder):
    write_deck(folder / "deck.csv", [[1, 9, 4], [5, 5, 6], [8, 2, 1], [3, 3, 5]], NAMES)
