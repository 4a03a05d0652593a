"""One name for a Wikipedia page, however it is addressed."""

from urllib.parse import unquote

from koreapas.text import tidy


def page_title(address: str) -> str:
    """From /wiki/X, index.php?title=X or a bare title. Only a first letter's case makes no other page."""
    if "://" in address or address.startswith("/"):
        address = address.partition("#")[0]
        if "/wiki/" in address:
            address = _before_parameters(address.partition("/wiki/")[2], "?")
        elif "title=" in address:
            address = _before_parameters(address.partition("title=")[2], "&")
    title = tidy(unquote(address).replace("_", " "))
    return title[:1].upper() + title[1:]


def _before_parameters(text: str, mark: str) -> str:
    """The data sets do not escape titles, so the & of AT&T is not the start of a parameter."""
    parts = text.split(mark)
    return mark.join(parts[:1] + [part for part in parts[1:] if "=" not in part])


def page_key(title: str) -> str:
    """For comparing pages. KorWikiTQ's addresses often leave a title's spaces out."""
    return title.replace(" ", "")
