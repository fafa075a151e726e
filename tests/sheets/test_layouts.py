import json

import pytest

from evenhand import InputError, load_game

NAMES, VALUES = ["Ant", "Bee", "Cat"], [[1, 200], [3, 500], [2, 900]]
CARDS = [{"name": n, "Size": a, "Cost": b} for n, (a, b) in zip(NAMES, VALUES, strict=True)]
NESTED = [{"id": 7, "name": c["name"], "stats": {k: c[k] for k in ("Size", "Cost")}} for c in CARDS]
BODY = "Ant,1,200\nBee,3,500\nCat,2,900\n"


@pytest.fixture
def read(tmp_path):
    def call(text, **options):
        (tmp_path / "deck.txt").write_text(text if isinstance(text, str) else json.dumps(text))
        rules = {f"read.{key}": value for key, value in options.items()}
        return load_game("top_trumps", tmp_path / "deck.txt", **rules).design

    return call


@pytest.mark.parametrize(
    ("text", "lower"),
    [
        ("Name,Size,Cost\n,higher,lower\n" + BODY, ["Cost"]),
        ("Name,Size,Cost\n" + BODY + "Wins,high,low\n", ["Cost"]),
        ("Name,Size,Cost\nDirection,1,-1\nUnit,m,$\n" + BODY, ["Cost"]),
        ("Stat,Wins,Ant,Bee,Cat\nSize,max,1,3,2\nCost,min,200,500,900\n", ["Cost"]),
        ("My deck\n\nCategory,Ant,Bee,Cat\nSize,1,3,2\nCost,200,500,900\n", []),
        ("| Name | Size | Cost |\n|---|--:|--:|\n|Ant|1|200|\n|Bee|3|500|\n|Cat|2|900|\n", []),
        (
            "Name  Size  Cost\n----  ----  ----\nAnt   1     200\nBee   3     500\nCat   2   900\n",
            [],
        ),
        ("Card ID,Name,Size,Cost\n4,Ant,1,200\n9,Bee,3,500\n5,Cat,2,900\n", []),
        (",Name,Size,Cost\n0,Ant,1,200\n1,Bee,3,500\n2,Cat,2,900\n", []),
        ("Code,Kind,Who,Size,Cost\n1A,x,Ant,1,200\n1B,x,Bee,3,500\n2A,x,Cat,2,900\n", []),
        ("Card,Stats,\n,Size,Cost\n" + BODY, []),
        ("My deck,v2,2024\n\nWho,Size,Cost\n" + BODY, []),
        ("# saved, by me, today\nName,Size,Cost\n" + BODY, []),
        ("Name,Kind,Size,Cost\nAnt,smaller,1,200\nBee,larger,3,500\nCat,larger,2,900\n", []),
        ("Name,Note,Size,Cost\nAnt,a;b,1,200\nBee,c;d,3,500\nCat,e;f,2,900\n", []),
        (
            {
                "fields": [{"name": "Size", "compare": ">"}, {"name": "Cost", "compare": "<"}],
                "cards": [{"name": n, "fields": v} for n, v in zip(NAMES, VALUES, strict=True)],
            },
            ["Cost"],
        ),
        ({"columns": list(CARDS[0]), "data": [list(card.values()) for card in CARDS]}, []),
        (CARDS, []),
        ("\n".join(map(json.dumps, CARDS)), []),
        ({"lower_wins": ["Cost"], "cards": NESTED}, ["Cost"]),
        ({"deck": {"cards": NESTED}, "stats": {"Cost": {"higherIsBetter": False}}}, ["Cost"]),
        ({"cards": CARDS, "metrics": [{"key": "Cost", "direction": "LOW_WINS"}]}, ["Cost"]),
        ({card["name"]: card["stats"] for card in NESTED}, []),
        ({key: [card[key] for card in CARDS] for key in CARDS[0]}, []),
        ({key: {n: card[key] for n, card in enumerate(CARDS)} for key in CARDS[0]}, []),
        ([list(CARDS[0]), *(list(card.values()) for card in CARDS)], []),
        (
            [
                c | {"stats": [{"name": k, "value": str(v)} for k, v in c["stats"].items()]}
                for c in NESTED
            ],
            [],
        ),
    ],
)
def test_every_layout_gives_the_same_deck_and_takes_an_edit(read, tmp_path, text, lower):
    deck = read(text)
    wanted = {"cards": NAMES, "categories": ["Size", "Cost"], "lower_wins": lower, "values": VALUES}
    assert deck.describe() == wanted and not deck.warnings()
    deck.with_values([1, 200, 3, 750, 2, 900]).write(tmp_path / "copy.txt")
    before = (tmp_path / "deck.txt").read_text()
    assert (tmp_path / "copy.txt").read_text() == before.replace("500", "750")


@pytest.mark.parametrize(
    ("cells", "values", "new", "written"),
    [
        (["$1,200.50", "$3.00", "-$7.25"], [1200.5, 3, -7.25], 2500, "$2,500.00"),
        (["1.200,5 €", "3 €", "7 €"], [1200.5, 3, 7], 4100.5, "4.100,5 €"),
        (["5 kg", "300 g", "2 kg"], [5, 0.3, 2], 1.5, "1.5 kg"),
        (["30,000 BC", "1808", "2.5"], [-30000, 1808, 2.5], 1700, "1700"),
        (["1808", "1,500,000 BC", "AD 79"], [1808, -1.5e6, 79], -200, "200 BC"),
        (["1.2 million", "300k", "950"], [1.2e6, 3e5, 950], 2.5e6, "2.5 million"),
        (["1 year", "12 years", "6 months"], [1, 12, 0.5], 4, "4 year"),
        (["12%", "7.5%", "100%"], [12, 7.5, 100], 50, "50%"),
        (["8/10", "3/10", "10/10"], [8, 3, 10], 5, "5/10"),
        (["5'11\"", "6 ft 2 in", "4'0\""], [71, 74, 48], 65, "5'5\""),
        (["1:23.5", "0:59.0", "2:00.1"], [83.5, 59, 120.1], 65.2, "1:05.2"),
        (["1st", "22nd", "13th"], [1, 22, 13], 3, "3rd"),
        (["5 m²", "~30 m²", "100+ m²"], [5, 30, 100], 6, "6 m²"),
    ],
)
def test_units_are_read_and_written_back(read, tmp_path, cells, values, new, written):
    deck = read("Name\tA\n" + "".join(f"{n}\t{c}\n" for n, c in zip(NAMES, cells, strict=True)))
    assert deck.values().tolist() == values
    deck.with_values([new, *values[1:]]).write(tmp_path / "copy.txt")
    copy = load_game("top_trumps", tmp_path / "copy.txt").design
    assert (copy.table.columns[1].texts[0], copy.values()[0]) == (written, new)


def test_names_may_hold_the_spaces_that_separate(read):
    deck = read("Name Size Cost\nBig red ant 1 200\nBee 3 500\nApollo 11 2 900\n")
    assert (deck.names, deck.numbers.tolist()) == (["Big red ant", "Bee", "Apollo 11"], VALUES)


def test_a_header_may_be_of_years(read):
    for first in ("Name", "Firm", ""):
        deck = read(f"{first},2019,2020\n{BODY}")
        assert (deck.categories, deck.names) == (["2019", "2020"], NAMES)
    assert read("Runner,100m,200m\n" + BODY).categories == ["100m", "200m"]


def test_many_cards_side_by_side_are_told_by_the_sizes_of_their_numbers(read):
    rows = [["", *"abcdefghij"], ["A", *range(10)], ["B", *range(500, 510)], ["C", *range(40, 50)]]
    deck = read("\n".join(",".join(map(str, row)) for row in rows))
    assert (len(deck.names), deck.categories, deck.warnings()) == (10, ["A", "B", "C"], [])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BODY, "--set read.header=1"),
        ("N,A,B\n" + BODY + "Total,6,1600\n", "totals: row 5"),
        ("N,A,B\nInsects\n" + BODY + "\nSource: a book\n", "row 2, 'Insects'"),
        ("N,A,B,When\n" + BODY.replace("\n", ",1972 to 1984\n"), "--set read.numbers=When"),
        ("N,A,B,\n" + BODY.replace("\n", ",4\n"), "--set 'read.numbers=column 4'"),
    ],
)
def test_no_guess_is_silent(read, text, said):
    deck = read(text)
    assert deck.numbers.tolist() == VALUES and said in " ".join(deck.warnings())


def test_options_override_the_reading(read):
    assert read(BODY, columns="Name,Size,Cost").describe() == read(CARDS).describe()
    assert read(BODY, header=1).categories == ["1", "200"]
    assert read("a,b\n" + "N,A,B\n" + BODY, header=2, skip=[4], ignore="a").values().tolist() == [
        200,
        900,
    ]
    assert read("id,A\n1,5\n2,6\n", numbers="id").categories == ["id", "A"]
    assert read("N,A,B\n" + BODY, name="B").names == ["200", "500", "900"]
    assert read("N,A,B\n" + BODY, layout="columns").categories == NAMES
    assert read("N;A\nx;1.234\ny;5\n", decimal="comma").values()[0] == 1234
    assert read("N~A\nx~5 kg\ny~2 m\n", separator="~", units="ignore").values().tolist() == [5, 2]
    assert read({"a": CARDS, "b": CARDS[1:]}, sheet="b").names == NAMES[1:]
    gaps = read("N,A,B\nx,n/a,1\ny,4,2\nz,7,3\n", missing=0)
    assert gaps.values()[0] == gaps.cells()[0].high == 0
    with pytest.raises(InputError, match=r"Did you mean 'read\.header'"):
        read(BODY, headr=1)
    with pytest.raises(InputError, match="unknown column 'C'"):
        read("N,A,B\n" + BODY, ignore="C")


def test_the_rules_option_overrides_the_way_that_the_file_gives(read, tmp_path):
    assert read("Name,Size,Cost (lower is better)\n" + BODY).lower_wins == [
        "Cost (lower is better)"
    ]
    assert load_game("top_trumps", tmp_path / "deck.txt", lower_wins="").design.lower_wins == []


def test_the_file_that_was_read_is_never_written(read, tmp_path):
    with pytest.raises(InputError, match="is the file that was read"):
        read(CARDS).write(tmp_path / "deck.txt")
