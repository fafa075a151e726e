"""The strategy of the bot `buyer` with a shopping list, written again for pyminion."""

import logging
import random

import numpy as np
from pyminion.bots.bot import Bot, BotDecider
from pyminion.core import CardType
from pyminion.expansions import base
from pyminion.game import Game

from evenhand import load_bot
from evenhand_plugins.card_frames.builder.appraisal import ACTIONS, POINTS
from evenhand_plugins.card_frames.builder.bots import FEWEST_CARDS, JUNK


class Shopper(BotDecider):
    """It takes from Evenhand only the three fixed numbers by which that bot ranks each card."""

    def __init__(self, ours, wants):
        bot, cards = load_bot("buyer", ours), list(enumerate(ours.parts))
        self.use = {name: bot.use(ours, card) for card, name in cards}
        self.worth = {name: self.use[name] + ours.yields[card, POINTS] for card, name in cards}
        self.goes_on = {name: ours.yields[card, ACTIONS] >= 1 for card, name in cards}
        self.wants = [[*item.split(" x"), 999][:2] for item in wants.split("/")]

    def by_use(self, cards):
        return sorted(cards, key=lambda card: self.use[card.name])

    def wanted(self, cards, player):
        for name, most in self.wants:
            for card in (card for card in cards if card.name == name):
                if most == 999 or player.get_card_count(card) < int(most):
                    return card
        return None

    def action_phase_decision(self, valid_actions, player, game):
        return max(valid_actions, key=lambda card: (self.goes_on[card.name], self.use[card.name]))

    def buy_phase_decision(self, valid_cards, player, game):
        return self.wanted(valid_cards, player)

    def gain_decision(self, valid_cards, player, **rest):
        best = max(valid_cards, key=lambda card: self.use[card.name])
        return [self.wanted(valid_cards, player) or best]

    def binary_decision(self, card, player, **rest):
        return card.name != "Moneylender" or len(player.get_all_cards()) > FEWEST_CARDS

    def discard_decision(self, valid_cards, min_num_discard=0, **rest):
        idle = [card for card in valid_cards if self.use[card.name] < 0.05]
        return self.by_use(valid_cards)[:min_num_discard] if min_num_discard else idle

    def trash_decision(self, valid_cards, player, min_num_trash=0, max_num_trash=1, **rest):
        ranked = sorted(valid_cards, key=lambda card: self.worth[card.name])
        spare = len(player.get_all_cards()) - FEWEST_CARDS
        junk = [c for n, c in enumerate(ranked) if self.worth[c.name] < (JUNK if n < spare else 0)]
        return ranked[:min_num_trash] or junk[:max_num_trash]

    def topdeck_decision(self, card, valid_cards, **rest):
        ranked = self.by_use(valid_cards)
        if card.name != "Harbinger":
            return ranked[:1]
        return [each for each in ranked[-1:] if self.use[each.name] > JUNK]

    def multi_play_decision(self, valid_cards, **rest):
        return self.by_use(valid_cards)[-1]


def pyminion_games(ours, lists, games, seed=1):
    """A row for each game: the first seat's share of the win, its points, and the turns."""
    logging.disable(logging.INFO)
    random.seed(seed)
    kingdom = [card for card in base.base_set if card.name in ours.parts]
    assert len(kingdom) == 10 and all(CardType.Treasure not in card.type for card in kingdom)
    bots, rows = [Bot(Shopper(ours, wants), str(n)) for n, wants in enumerate(lists)], []
    for _ in range(games):
        result = Game(bots, [base.base_set], kingdom, random_order=False, log_stdout=False).play()
        share = (bots[0] in result.winners) / len(result.winners)
        rows.append((share, bots[0].get_victory_points(), sum(bot.turns for bot in bots)))
    logging.disable(logging.NOTSET)
    return np.array(rows)
