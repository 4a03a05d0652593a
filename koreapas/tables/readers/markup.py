"""XML, read with no entity expanded and nothing fetched."""

from lxml import etree
from lxml.etree import _Element as Element


def parse_xml(content: bytes | str) -> Element:
    """Text has been decoded already, whatever it declares."""
    encoding = "utf-8" if isinstance(content, str) else None
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(content.strip().encode() if isinstance(content, str) else content, parser)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """In whatever namespace; empty if there is none."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")
