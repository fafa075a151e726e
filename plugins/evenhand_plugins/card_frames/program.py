"""The cards' meanings as rows of numbers. They are data, so editing a card compiles nothing."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

from evenhand import InputError, Record, array
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import Ability, Count, Effect, Meaning, Selection

MOST_CARDS, MOST_STEPS, MOST_TAGS = 1024, 8000, 62
NONE = -1


class Program(Record):
    """Each ability is a run of steps that ends with `END`. Step 0 stands for no ability."""

    first = array("int16", MOST_CARDS, m.TRIGGERS)
    """By card and trigger."""
    keywords_of = array("int16", MOST_CARDS)
    tags_of = array("int64", MOST_CARDS)
    triggers: int
    """A bit for each that some card has."""

    verb, thing, jump = (array("int32", MOST_STEPS) for _ in range(3))
    value, sides, plus, scaled = (array("int32", MOST_STEPS) for _ in range(4))
    attack, health, brief, counted = (array("int32", MOST_STEPS) for _ in range(4))
    # A step's `Selection`.
    whose, where, how, tag, card = (array("int32", MOST_STEPS) for _ in range(5))
    keywords, others, stat, least, most = (array("int32", MOST_STEPS) for _ in range(5))

    def is_of_kind(self, at: int, card: int) -> bool:
        """Whether a card has the name or the tag that a step asks for."""
        if self.card[at] != NONE:
            return self.card[at] == card
        return self.tag[at] == NONE or (self.tags_of[card] >> self.tag[at]) & 1 == 1

    def is_within(self, at: int, number: int) -> bool:
        return self.least[at] <= number <= self.most[at]


class Compiler:
    """`effects` has what each step does, and `options` what each choice leads to, for people."""

    def __init__(
        self, meanings: Sequence[Meaning], names: Sequence[str], tags: Sequence[Collection[str]]
    ) -> None:
        self.program, self.size = Program(), 1
        self.effects: dict[int, Effect] = {}
        self.options: dict[int, tuple[Effect, ...]] = {}
        self._numbers = {name: number for number, name in reversed(list(enumerate(names)))}
        self._tags: dict[str, int] = {}
        for card, meaning in enumerate(meanings):
            self.program.keywords_of[card] = meaning.keywords
            for trigger in sorted({ability.trigger for ability in meaning.abilities}):
                self.program.first[card, trigger] = self.size
                self.program.triggers |= 1 << trigger
                self._abilities([each for each in meaning.abilities if each.trigger == trigger])
        for card, own in enumerate(tags):
            self.program.tags_of[card] = sum(1 << self._tags[t] for t in own if t in self._tags)

    def __deepcopy__(self, memo: object) -> "Compiler":
        return self

    def _step(self, verb: int, of: Selection | None = None, **fields: int) -> int:
        if self.size == MOST_STEPS or len(self._tags) > MOST_TAGS:
            cause = f"the cards have over {MOST_STEPS:,} effects, or name over {MOST_TAGS} types"
            raise InputError(cause, "Remove some.")
        if of:
            tag = self._tags.setdefault(of.tag, len(self._tags)) if of.tag else NONE
            fields = vars(of) | {"tag": tag, "card": self._numbers.get(of.card, NONE)} | fields
        for name, value in {"verb": verb, **fields}.items():
            getattr(self.program, name)[self.size] = value
        self.size += 1
        return self.size - 1

    def _abilities(self, abilities: Sequence[Ability]) -> None:
        """Those that wait for some kind of card each start with a `WHEN`, which names the next."""
        if abilities[0].trigger not in (m.YOU_PLAY, m.ANOTHER_DIES):
            self._effects([effect for ability in abilities for effect in ability.effects])
            self._step(m.END)
            return
        for number, ability in enumerate(abilities, 1):
            when = self._step(m.WHEN, ability.of, brief=ability.first_only)
            self._effects(ability.effects)
            self._step(m.END)
            self.program.jump[when] = self.size if number < len(abilities) else 0

    def _count(self, count: Count) -> None:
        self._step(m.COUNT, count.of, counted=count.what, thing=count.resource, value=count.every)

    def _choice(self, branches: Sequence[tuple[Effect, ...]]) -> None:
        exits = []
        for number, branch in enumerate(branches, 1):
            self.options[option := self._step(m.OPTION, value=bool(branch))] = branch
            self._effects(branch)
            exits.append(self._step(m.JUMP))
            self.program.jump[option] = self.size if number < len(branches) else 0
        self.program.jump[exits] = self.size

    def _effects(self, effects: Sequence[Effect]) -> None:
        for effect in effects:
            if effect.count:
                self._count(effect.count)
            if effect.verb == m.CHOICE:
                self._choice(effect.branches)
            elif effect.verb == m.IF:
                test = self._step(m.IF, least=effect.stats[0], most=effect.stats[1])
                self._effects(effect.branches[0])
                self.program.jump[test] = self.size
            else:
                fields = {
                    "attack": effect.stats[0],
                    "health": effect.stats[1],
                    **asdict(effect.amount),
                }
                fields |= {
                    "thing": effect.thing,
                    "brief": effect.brief,
                    "scaled": bool(effect.count),
                }
                self.effects[self._step(effect.verb, effect.on, **fields)] = effect
