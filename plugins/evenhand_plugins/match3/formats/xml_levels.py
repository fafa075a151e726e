"""Levels as XML: <levels>, with a <level> for each. Its keys are attributes or child elements."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from evenhand import InputError, read_text
from evenhand_plugins.match3.formats import juicy
from evenhand_plugins.match3.formats.parsing import FORMAT_VERSION, Draft, Reading, check_version
from evenhand_plugins.match3.levels import GRIDS, Level


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _draft(element: Element, number: int) -> Draft:
    place = f"level '{element.get('name', number)}'"
    if _tag(element) != "level":
        raise InputError(f"<{_tag(element)}> is not a level", "Write <level>.", place=place)
    data: dict[str, Any] = dict(element.attrib)
    for child in element:
        if _tag(child) == "goal":
            data["goals"] = (
                f"{data.get('goals', '')} {child.get('of', '')} {child.get('count', '')}"
            )
        elif _tag(child) in data:
            raise InputError(f"{_tag(child)} is set twice", "Keep one.", place=place)
        else:
            data[_tag(child)] = [row.text or "" for row in child] or (child.text or "").strip()
    return Draft(data)


def read(path: Path) -> Reading:
    # The text is decoded already, and editors often leave a declaration that is no longer true.
    text = re.sub(r"^(\s*)<\?xml[^>]*\?>", r"\1", read_text(path)[0].replace("\xa0", " "))
    try:
        root = fromstring(text, forbid_dtd=True)
    except DefusedXmlException:
        raise InputError(
            "declares entities, which are never expanded", "Remove its <!DOCTYPE>."
        ) from None
    except ParseError as error:
        cause, place = f"is not valid XML: {str(error).split(':')[0]}", f"line {error.position[0]}"
        raise InputError(cause, "Close each tag, and write & as &amp;.", place=place) from None
    if juicy.is_juicy(root):
        return Reading(juicy.drafts(root), writable=False)
    check_version(root.get("format_version", FORMAT_VERSION))
    elements = [root] if _tag(root) == "level" else list(root)
    return Reading([_draft(element, number) for number, element in enumerate(elements, 1)])


def edited(path: Path, changes: Sequence[dict[str, Any]]) -> None:
    """XML is exported, not kept by hand, so it is always written afresh."""


def written(levels: Sequence[Level]) -> bytes:
    root = Element("levels", format_version=str(FORMAT_VERSION))
    for level in levels:
        element = SubElement(root, "level")
        for key, value in level.data().items():
            if key == "goals":
                for name, count in value.items():
                    SubElement(element, "goal", of=name, count=str(count))
            elif key in GRIDS:
                grid = SubElement(element, key)
                for row in value:
                    SubElement(grid, "row").text = row
            else:
                element.set(
                    key, " ".join(map(str, value)) if isinstance(value, list) else str(value)
                )
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"
