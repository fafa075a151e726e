import numpy as np
import pytest

from evenhand import InputError, Space, load_game
from evenhand_plugins.knights_and_crosses.design import CLASSES, SAMPLES
from helpers import run_study

ORIGINAL = (SAMPLES / "original.csv").read_text()


def read(folder, text):
    (folder / "cards.csv").write_text(text)
    return load_game("knights_and_crosses", folder / "cards.csv").design


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "Blast,basic,3",
            "Blast,basic,4",
            "row 6.*Fire Blast has 4 copies.*at most 3 of each basic",
        ),
        ("Bezerker,rare,2", "Bezerker,rare,3", "row 4.*at most 2 of each rare"),
        ("Sabotage,elite,1", "Sabotage,elite,2", "row 12.*at most 1 of each elite"),
        ("freeze 1", "frieze 1", "row 10.*unknown effect 'frieze 1'.*Did you mean 'freeze N'"),
        ("freeze 1", "freeze 11", "row 10.*no usable amount.*1 to 10"),
        ("Taxes,rare", "Taxes,rair", "row 15.*unknown class.*'rare'"),
        ("Taxes,rare,1", "Taxes,rare,1.5", "row 15.*whole number"),
        ("Taxes,", "Frost,", "row 15.*'Frost' is listed twice"),
        ("Effects", "Does", "no column 'Effects'"),
    ],
)
def test_a_broken_rule_is_named_with_its_row(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, ORIGINAL.replace(old, new))


def test_a_sixth_elite_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"row 15.*Taxes is elite number 6.*at most 5 elites"):
        read(
            tmp_path, ORIGINAL.replace("rare,1", "elite,1").replace("Boulder,elite", "Boulder,rare")
        )


def test_case_spacing_and_other_columns_do_not_matter(tmp_path):
    text = ORIGINAL.replace("\n", ",a note\n").replace("Card,Class", "name,RARITY")
    text = text.replace("shield 1; draw 1", " Shield  1;Draw 1.").replace("basic", "Basic")
    assert read(tmp_path, text).describe() == read(tmp_path, ORIGINAL).describe()


def test_every_candidate_is_a_legal_deck_that_reads_back(tmp_path):
    design = read(tmp_path, ORIGINAL)
    space = Space(design.cells(), design)
    for values in space.draw(np.random.default_rng(1), 40, design.values()):
        changed = design.with_values(values)
        changed.write(tmp_path / "changed.csv")
        assert changed.size == 20
        assert all(1 <= card.copies <= CLASSES.index(card.rarity) + 1 for card in changed.cards)
        again = load_game("knights_and_crosses", tmp_path / "changed.csv").design
        assert again.describe() == changed.describe()


def test_changes_are_in_plain_words(tmp_path):
    before = read(tmp_path, ORIGINAL)
    after = read(tmp_path, ORIGINAL.replace("Taxes,rare,1,discard 2", "Taxes,basic,3,discard 1"))
    assert after.changes(before) == [
        "Taxes: discard 1 instead of 2; 3 copies instead of 1; basic instead of rare."
    ]


def test_a_new_row_that_is_too_strong_is_played_and_ranked_first(tmp_path):
    read(
        tmp_path,
        ORIGINAL + "Meteor,elite,1,destroy enemy 3; returns to hand if you have fewer pieces\n",
    )
    study = {"kind": "playtest", "game": "knights_and_crosses", "design": "cards.csv"}
    summary = run_study(
        tmp_path, study | {"games": 600, "ladder": False, "bans": False, "replays": False}
    )
    assert (summary["parts"][0]["name"], summary["parts"][0]["flag"]) == ("Meteor", "strong")
    used = next(card for card in summary["action_use"] if card["name"] == "Meteor")
    assert used["per_game"]["low"] > 0.5 and used["recorded_value"]["low"] > 0
    assert any("21 cards" in warning for warning in summary["warnings"])
