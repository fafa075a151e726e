"""Editing XML with minidom, which keeps the prefixes and namespaces that a file came with."""

import io
from xml.dom.minidom import Document, Element

from defusedxml.minidom import parse

from evenhand.sheets.numbers import spelled

MARK = "FFE066"  # the fill of a changed cell


def root_of(xml: bytes) -> Element:
    root = parse(io.BytesIO(xml)).documentElement
    assert root is not None
    return root


def document_of(element: Element) -> Document:
    assert element.ownerDocument is not None
    return element.ownerDocument


def children(parent: Element, *names: str) -> list[Element]:
    return [n for n in parent.childNodes if isinstance(n, Element) and n.localName in names]


def add(parent: Element, name: str, text: str = "", **attributes: str) -> Element:
    """A name with no prefix takes its parent's."""
    document = document_of(parent)
    prefix = f"{parent.prefix}:" if parent.prefix and ":" not in name else ""
    node = parent.appendChild(document.createElementNS(parent.namespaceURI, prefix + name))
    for key, value in attributes.items():
        node.setAttribute(key, value)
    if text:
        node.appendChild(document.createTextNode(text))
    return node


def clone(element: Element) -> Element:
    copy = element.cloneNode(True)
    assert isinstance(copy, Element)
    return copy


def digits(value: float) -> str:
    return spelled(float(f"{value:.15g}"))
