"""Orders that make the site the club's own: its name, colour, logo and pages."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from gammond.accounts import site_rules
from gammond.model.accounts import Role
from gammond.model.refusals import Reason, Refusal
from gammond.model.site import SitePage
from gammond.model.text import printable
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, Text, file_content, order
from gammond.runtime import wording
from gammond.runtime.sentences import Sentence
from gammond.runtime.settings import LONGEST_SITE_NAME
from gammond.store import house_rules

LONGEST_PAGE = 20_000


@order(Role.ADMINISTRATOR)
async def sitename(context: Context, text: Text = "") -> Answer:
    """Name the site. With no text, the name is that of the setting again."""
    if len(text) > LONGEST_SITE_NAME:
        raise Refusal(Reason.NAME_TOO_LONG, number=LONGEST_SITE_NAME)
    await _set(context, text or "default", {site_rules.NAME: text})
    name = context.powers.house_rules.site.name
    return Answer(Sentence("The site is called {name}.", name=name), {"name": name})


@order(Role.ADMINISTRATOR)
async def siteaccent(context: Context, colour: Text = "") -> Answer:
    """Set the colour of links and buttons, such as #8b1a1a. With none, restore the default."""
    found = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", colour.lower())
    if not colour:
        await _set(context, "default", {site_rules.ACCENT: ""})
        return Answer(Sentence("The accent colour is the default."), {"accent": None})
    if not found:
        raise Refusal(Reason.BAD_COLOUR, colour[:40])
    accent = "#" + "".join(digit * (6 // len(found[1])) for digit in found[1])
    await _set(context, accent, {site_rules.ACCENT: accent})
    return Answer(Sentence("The accent colour is {colour}.", colour=accent), {"accent": accent})


@order(Role.ADMINISTRATOR)
async def sitelogo(context: Context, file: str = "") -> Answer:
    """Make a PNG, JPEG, WebP or GIF file the site's logo. With no file, restore the default."""
    from gammond.moderation.logos import icons_from  # takes a while to load, and is seldom needed

    if not file:
        await _set(context, "default", dict.fromkeys(site_rules.LOGOS.values(), ""))
        return Answer(Sentence("The logo is the default."))
    icons = await asyncio.to_thread(icons_from, file_content(file))
    rules = {site_rules.LOGOS[size]: b64encode(png).decode() for size, png in icons.items()}
    await _set(context, "a new picture", rules)
    return Answer(Sentence("The logo is set."))


@order(Role.ADMINISTRATOR)
async def sitepage(
    context: Context, page: SitePage, text: Annotated[str, Field(max_length=LONGEST_PAGE)] = ""
) -> Answer:
    r"""Write the about, rules or privacy page in Markdown. With no text, remove the page.

    In a text of one line, \n starts a new one.
    """
    lines = text.splitlines() if "\n" in text else text.split(r"\n")
    markdown = "\n".join(map(_printable_with_spacing, lines)).strip()
    size = wording.plural(len(markdown), "1 character", "{number} characters")
    await _set(context, f"{page}: {size}", {site_rules.PAGES[page]: markdown})
    return Answer(
        Sentence("The page {path} is saved.", path="/" + page)
        if markdown
        else Sentence("The page {path} is removed.", path="/" + page)
    )


def _printable_with_spacing(line: str) -> str:
    """In Markdown, the spaces at either end of a line have a meaning."""
    return " ".join(map(printable, line.expandtabs(4).split(" ")))


async def _set(context: Context, detail: str, rules: Mapping[str, str]) -> None:
    """An empty value restores the default."""
    async with context.recording(None, detail) as transaction:
        for name, value in rules.items():
            await house_rules.set_rule(transaction, name, value or None)
    await context.powers.house_rules.load()
