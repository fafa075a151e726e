import numpy as np
import pytest

from evenhand import Estimate
from evenhand.protocol.streams import stream
from evenhand_plugins.monsters_of_darwin import art, genes

ONE, OTHER = np.array([0] * 6 + [4, 1, 0]), np.array([5] * 6 + [7, 3, 2])


def children(crossover, count=3000):
    found, rng = np.zeros((count, 9), int), stream(crossover)
    for child in found:
        genes.cross(child, ONE, OTHER, genes.CROSSOVERS.index(crossover), rng)
    return found


@pytest.mark.parametrize("crossover", ["uniform", "one_point", "two_point"])
def test_children_inherit_each_gene_from_either_parent_evenly(crossover):
    found = children(crossover)
    assert ((found == ONE) | (found == OTHER)).all()
    for hits in (found == ONE).sum(axis=0):
        share = Estimate.share(hits, len(found), 0.001 / 27)
        assert share.low < 0.5 < share.high


@pytest.mark.parametrize(
    ("crossover", "cuts", "patterns"),
    [("one_point", {1}, 2 * 8), ("two_point", {2}, 2 * 28), ("uniform", set(range(9)), 512)],
)
def test_each_crossover_makes_all_its_patterns_and_no_others(crossover, cuts, patterns):
    sides = children(crossover, 6000) == ONE
    assert set(np.diff(sides).sum(axis=1)) == cuts and len(np.unique(sides, axis=0)) == patterns


def test_arithmetic_crossover_takes_the_mean_without_bias():
    found = children("arithmetic")
    assert set(found[:, genes.ATTACK]) == {5, 6} and set(found[:, genes.DEFENCE]) == {2}
    assert found[:, genes.ATTACK].mean() == pytest.approx(5.5, abs=0.03)
    assert set(found[:, genes.ELEMENT]) == {0, 2}


def test_mutation_redraws_genes_over_their_whole_ranges():
    found, rng = np.tile(ONE, (2000, 1)), stream("mutation")
    for child in found:
        genes.mutate(child, 0.4, rng)
    assert found.max(axis=0).tolist() == [7] * 7 + [3, 3] and (found >= ONE).all()
    assert (found[:, :6] != 0).mean() == pytest.approx(0.4 * 7 / 8, abs=0.015)


def test_every_gene_shows_in_the_picture():
    drawn = set()
    for gene in range(9):
        for value in range(genes.LOWEST[gene], genes.HIGHEST[gene] + 1):
            drawn.add(art.card_face("M", np.where(np.arange(9) == gene, value, ONE)).svg())
    assert len(drawn) == 1 + sum(genes.HIGHEST - genes.LOWEST)
