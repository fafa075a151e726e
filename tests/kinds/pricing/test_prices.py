"""Against a game whose fair prices are known. benchmarks/prices.py has the rates over 100 seeds."""

import gc

import numpy as np
import pytest

from evenhand import InputError, Table, load_bot, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.engine.runner import Runner
from evenhand.kinds.common.interventions import PartStrength
from evenhand.kinds.pricing.price_list import price_list
from evenhand.kinds.pricing.summary import mispriced
from evenhand.sheets.traits import traits_in
from evenhand.stats.cost_curve import cost_curve
from helpers import bears_out
from priced import Bazaar, Stall, appraiser_for, coverage, write_lots


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "lots.csv"


def verdicts(found):
    return {name: price.verdict for name, price in mispriced(found.prices).items()}


@pytest.mark.parametrize("bend", [1, 1.5])
def test_exact_prices_are_covered_and_seldom_flagged(sheet, bend):
    true, appraiser = write_lots(sheet, bend=bend), appraiser_for(Bazaar, sheet)
    found = [appraiser.appraise(seed) for seed in range(6)]
    assert sum(bool(verdicts(each)) for each in found) <= 1
    assert np.mean([coverage(each.prices, true) for each in found]) > 0.85


@pytest.mark.parametrize("players", [2, 4])
def test_cards_that_are_off_are_named_worst_first_with_their_true_prices(sheet, players):
    true = write_lots(sheet, off={7: -5, 2: 3})
    found = appraiser_for(Bazaar, sheet, players=players).appraise(1)
    assert list(verdicts(found).items()) == [("Lot 7", "too cheap"), ("Lot 2", "too dear")]
    assert all(bears_out(found.prices[name].fair, true[name]) for name in ("Lot 7", "Lot 2"))


def test_no_price_is_judged_where_no_card_matters(sheet):
    write_lots(sheet, 9, off={7: -5})
    found = appraiser_for(Bazaar, sheet, players=1).appraise(1)  # a lone player always wins
    assert not found.pricing.rises and not verdicts(found)


def test_a_game_that_cannot_give_a_card_has_its_players_buy_one(sheet):
    write_lots(sheet, 9, off={7: -6})
    found = appraiser_for(Stall, sheet).appraise(1)
    assert found.pricing.way == "bought" and verdicts(found) == {"Lot 7": "too cheap"}


def test_a_cheap_suit_and_the_price_of_a_stat_are_found(sheet):
    write_lots(sheet, 54, off={n: 1 for n in range(54) if n // 9 % 3 != 1})
    pricing = appraiser_for(Bazaar, sheet).in_full(1).pricing
    assert (pricing.groups[0].word, pricing.groups[0].verdict) == ("Moon", "too cheap")
    assert bears_out(pricing.groups[0].short, 1)
    assert [(s.name, round(s.price.mean, 1)) for s in pricing.stats] == [("Power", 1.0)]


@pytest.mark.parametrize(("twins", "pairs"), [((3, 10), [{"Lot 3", "Lot 10"}]), ((), [])])
def test_only_a_true_pair_is_worth_more_together(sheet, twins, pairs):
    write_lots(sheet, 18, twins=twins)
    found = appraiser_for(Bazaar, sheet).in_full(1, pairs=True)
    assert [set(pair.names) for pair in found.pricing.pairs] == pairs
    # A random player takes one of at most five actions.
    assert all(0.15 < price.taken.mean < 0.5 for price in found.prices.values())


def test_keywords_and_amounts_on_lines_of_their_own_are_told_apart(sheet):
    sheet.write_text(
        'Name,Words,Gives\nA,Ward,\nB,Guard,2 gold\nC,"Ward\nGuard","1 gold\n3 wood"\n'
    )
    found = traits_in(Table.read(sheet), ["A", "B", "C"], [])
    assert found.tags == {("Words", "Ward"): [1, 0, 1], ("Words", "Guard"): [0, 1, 1]}
    assert found.stats == {"Gives: gold": [0, 2, 1], "Gives: wood": [0, 0, 3]}


def test_the_matches_of_hundreds_of_cards_are_not_all_held_at_once(sheet):
    write_lots(sheet, 300)
    game = load_game(Bazaar, sheet)
    meter = Meter(game, {"": PartStrength([load_bot("random", game)])})

    def runners():
        return sum(type(each) is Runner for each in gc.get_objects())

    before = runners()
    tally = meter.tallies(table_for(game), 1, 0, 4)[""]
    assert tally.count == 4 and meter.matches >= 300 and meter.seconds > 0
    assert runners() - before < 50


def test_the_curve_is_not_dragged_by_a_fifth_of_the_cards():
    true = np.tile(np.arange(1.0, 11), 3)
    prices = true.copy()
    prices[[7, 8, 9, 17, 18, 19]] = 1
    curve = cost_curve(prices, 0.02 * true, 1e-8 * np.eye(30), 1)
    assert curve.fair_prices()[0] == pytest.approx(true, abs=0.1)


def test_a_sheet_that_cannot_be_priced_says_why(sheet):
    write_lots(sheet, 4)
    assert price_list(load_game(Bazaar, sheet), None) is None
    with pytest.raises(InputError, match="prices take 5"):
        price_list(load_game(Bazaar, sheet), "cost")
    with pytest.raises(InputError, match="one that a study may change"):
        price_list(load_game(Bazaar, sheet), "Power")
