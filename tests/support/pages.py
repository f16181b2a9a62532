"""Fetching a page as a reader without JavaScript, and reading it."""

import html
import re

from tests.support.staff import bearer


async def get(server, path, client=None, status=200):
    headers = {"Accept": "text/html"} | (bearer(client) if client else {})
    response = await server.http.get(path, headers=headers)
    assert response.status_code == status
    return response.text


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def listed_matches(page):
    history = page[page.index('id="history"') :]
    return [int(match_id) for match_id in re.findall(r'href="/matches/(\d+)"', history)]
