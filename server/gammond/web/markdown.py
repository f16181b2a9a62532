"""The operator's Markdown, as HTML that can run nothing and load nothing."""

import textwrap
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

_LONGEST_SUMMARY = 200
# This preset shows HTML as text, and makes no link of `javascript:` and the like.
_PARSER = MarkdownIt("js-default").disable("image")


@lru_cache(maxsize=8)
def as_html(markdown: str) -> Markup:
    """Its highest heading becomes an `h2`, since the page has a title."""
    tokens = _PARSER.parse(markdown)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    highest = min((int(heading.tag[1]) for heading in headings), default=2)
    for heading in headings:
        heading.tag = f"h{min(int(heading.tag[1]) - highest + 2, 6)}"
    for token in tokens:
        if style := token.attrs.pop("style", None):  # the pages allow no inline style
            token.attrs["class"] = str(style).replace("text-align:", "align-")
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))


@lru_cache(maxsize=4)
def summary(markdown: str) -> str:
    """The first paragraph, as plain text.

    >>> summary("# Us\\n\\nWe play *backgammon*\\n& eat.\\n\\nOn Fridays.")
    'We play backgammon & eat.'
    """
    paragraph = as_html(markdown).partition(Markup("<p>"))[2].partition(Markup("</p>"))[0]
    return textwrap.shorten(Markup(paragraph).striptags(), _LONGEST_SUMMARY, placeholder="…")
