"""Units that one column may mix, and what each is worth in the others."""

import re
from collections import Counter
from collections.abc import Sequence

from evenhand.sheets.numbers import CLOCK, FEET, Quantity

BEFORE_CHRIST = ("bc", "bce", "vchr")


def _family(**words: float) -> dict[str, float]:
    return {word: worth for names, worth in words.items() for word in names.split("_")}


MAGNITUDES = {"": 1.0} | _family(
    k_thousand_tsd=1e3, m_mn_mio_million_millionen=1e6, b_bn_mrd_billion=1e9, tn_trillion=1e12
)
_FAMILIES = [
    {"": 1.0} | _family(ad_ce_nchr=1) | dict.fromkeys(BEFORE_CHRIST, -1.0),
    {"": 1.0} | _family(st_nd_rd_th=1),
    _family(
        mg=1e-3, g_gram=1, kg_kilo_kilogram=1e3, t_tonne=1e6, lb_pound=453.59237, oz=28.349523125
    ),
    _family(mm=1e-3, cm=1e-2, m_metre_meter=1, km=1e3, mi_mile=1609.344, yd_yard=0.9144)
    | _family(ft_feet_foot=0.3048, in_inch_inche=0.0254)
    | {"'": 0.3048, '"': 0.0254, FEET: 0.0254},
    _family(ms=1e-3, s_sec_second=1, min_minute=60, h_hr_hour=3600, d_day=86_400)
    | _family(week=604_800, month_mth=2_629_800, y_yr_year=31_557_600)
    | {CLOCK: 1},
    {"km/h": 1.0, "m/s": 3.6} | _family(kph_kmh=1, mph=1.609344, kn_knot=1.852),
    _family(ml_cc_ccm=1, cl=10, l_litre_liter=1000),
    _family(kb=1e3, mb=1e6, gb=1e9, tb=1e12),
    _family(w=1, kw=1e3, mw=1e6),
    MAGNITUDES,
]


def key(unit: str) -> str:
    """One spelling for `Years`, `year` and `year.`"""
    word = unit if unit in (CLOCK, FEET) else re.sub(r"[. ]", "", unit.lower())
    return word[:-1] if word.endswith("s") and len(word) > 2 and word[-2].isalpha() else word


def _split(word: str) -> tuple[str, str]:
    """`million km` as its magnitude and the rest."""
    first, _, rest = word.partition(" ")
    return (key(first), key(rest)) if rest and key(first) in MAGNITUDES else ("", key(word))


def factors(cells: Sequence[Quantity]) -> tuple[str, dict[str, float]] | None:
    """A column's unit and each of its units' worth in that, or None if they do not go together."""
    counts = Counter(cell.unit for cell in cells)
    if len({cell.before.strip() for cell in cells} - {""}) > 1:
        return None
    main = next((unit for unit, _ in counts.most_common() if unit), "")
    keys = {key(unit) for unit in counts}
    if len(keys) == 1 and not keys & set(BEFORE_CHRIST):
        return main, dict.fromkeys(counts, 1.0)
    bare = [abs(n.value) for cell in cells if not cell.unit for n in cell.readings.values()]
    if keys in ({"", "m"}, {"", "k"}, {"", "b"}) and not any(cell.before for cell in cells):
        if keys != {"", "m"} or "M" in counts:
            return "", {unit: MAGNITUDES[key(unit)] for unit in counts}
        # Beside large plain numbers, `m` may be millions as well as metres.
        return None if max(bare) >= 10_000 else (main, dict.fromkeys(counts, 1.0))
    for family in _FAMILIES:
        if keys <= family.keys():
            main = "" if "" in family else main
            return main, {unit: family[key(unit)] / family[key(main)] for unit in counts}
    parts = {unit: _split(unit) for unit in counts}
    rests = {rest for _, rest in parts.values()} - {""}
    if len(rests) > 1 or CLOCK in rests or FEET in rests:
        return None
    if len({size for size, _ in parts.values()}) == 1:
        return main, dict.fromkeys(counts, 1.0)
    main = next(unit.partition(" ")[2] for unit, (size, _) in parts.items() if size)
    return main, {unit: MAGNITUDES[size] for unit, (size, _) in parts.items()}
