"""The operator's name, colour, logo and pages, wherever they show."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image

import gammond
from gammond.model.refusals import Refusal
from gammond.runtime.settings import BadSetting, load_settings
from gammond.web.accent import accent_css, contrast
from gammond.web.markdown import as_html
from tests.support import text_client as text
from tests.support.console import as_browser, page, submit
from tests.support.notifications import mail_server
from tests.support.pictures import as_argument, picture
from tests.support.ports import free_port
from tests.support.server import run_command
from tests.support.staff import appoint, audit_trail, operator

NAME = "Tavla <Kulübü> & Co"
ESCAPED = "Tavla &lt;Kulübü&gt; &amp; Co"


async def banner_of(server):
    client = await text.connect(server)
    await client.prompted("login: ")
    return client.heard


async def test_the_name_shows_in_pages_mails_the_manifest_and_the_banner(start_server):
    async with mail_server() as mails:
        server = await start_server(site_name="From the flag", smtp_url=mails.url)
        assert "· From the flag</title>" in (await server.http.get("/docs")).text
        root = await appoint(server, "root")
        await root.ask("sitename", text=NAME)
        await root.ask("notifications", email="root@example.org")
        mail = await mails.next()

    assert mail["From"].addresses[0].display_name == NAME
    assert NAME in mail["Subject"]
    for path in ("/", "/docs", "/no/such/page"):
        html = (await server.http.get(path, headers={"Accept": "text/html"})).text
        assert f"· {ESCAPED}</title>" in html
        assert f'property="og:site_name" content="{ESCAPED}"' in html
    assert (await server.http.get("/manifest.webmanifest")).json()["name"] == NAME
    banner = await banner_of(server)
    assert NAME in banner[1]
    assert banner[-2] == "   One account per person only!"
    assert (await server.login("root")).welcome["motd"] == f"Welcome to {NAME}."
    assert (await audit_trail(server))[-1] == ("root", "sitename", None)

    await operator(server, "sitename", text="Easy\r\nlogin")
    assert not any("login:" in line for line in await banner_of(server))
    assert (await operator(server, "sitename")).data == {"name": "From the flag"}


@pytest.mark.parametrize("name", ["two\nlines", "\x1b[2J", "x" * 61])
def test_the_setting_is_one_short_line(name):
    with pytest.raises(BadSetting, match="--site-name"):
        load_settings(site_name=name)


def test_any_accent_can_be_read_on_every_background():
    def colours(css):
        pairs = re.findall(r"--([\w-]+): light-dark\((#\w{6}), (#\w{6})\)", css)
        return {name: by_theme for name, *by_theme in pairs}

    base = colours((Path(gammond.__file__).parent / "client/css/base.css").read_text())
    levels = ("00", "55", "aa", "ff")
    for accent in (f"#{red}{green}{blue}" for red in levels for green in levels for blue in levels):
        theme = base | colours(accent_css(accent))
        for background in ("page", "surface", "sunken", "accent-wash", "on-accent"):
            assert min(map(contrast, theme["accent"], theme[background])) >= 4.5, accent
        for ink in ("ink", "muted"):
            assert min(map(contrast, theme[ink], theme["accent-wash"])) >= 4.5, accent
    assert colours(accent_css("#8b1a1a"))["accent"][0] == "#8b1a1a"


def test_markdown_can_run_and_load_nothing():
    html = as_html(
        "# Title\n\n<script>alert(1)</script> <img src=x onerror=alert(1)>\n\n"
        '[a](javascript:alert(1)) [b](data:text/html,x) [c](https://example.org/"onclick="x)\n\n'
        "![d](https://example.org/d.png)\n\n| e |\n|--:|\n| f |"
    )
    tags = set(re.findall(r"<(?!/)[^>]*>", html))
    assert tags == {
        *("<h2>", "<p>", "<table>", "<thead>", "<tbody>", "<tr>"),
        '<th class="align-right">',
        '<td class="align-right">',
        '<a href="https://example.org/%22onclick=%22x">',
        '<a href="https://example.org/d.png">',
    }


async def test_a_page_is_linked_once_it_is_written(server):
    assert (await server.http.get("/rules")).status_code == 404
    root = await appoint(server, "root")
    markdown = "We play on *Fridays*.\r\n\r\n- one\r\n  - two\x1b[2J\r\n\r\n1 root 0 host"
    assert await submit(server, root, "sitepage", page="about", text=markdown) == "ok"
    await operator(server, "sitepage", page="rules", text=r"# Dice\nBe kind.")

    assert "<li>one\n<ul>\n<li>two[2J</li>" in (await server.http.get("/about")).text
    home = (await server.http.get("/")).text
    assert re.findall('href="/(about|rules|privacy)"', home) == ["about", "rules"]
    assert 'property="og:description" content="We play on Fridays."' in home
    reader = await text.register(server, "reader")
    await reader.lines()
    assert "| 1 root 0 host" in await reader.ask("about")
    assert await reader.ask("about rules") == ["| # Dice", "| Be kind."]
    assert await reader.ask("about privacy") == ["** This site has no such page."]

    assert await submit(server, root, "sitepage", page="rules", text="") == "ok"
    assert (await server.http.get("/rules")).status_code == 404


async def test_an_uploaded_logo_becomes_the_icons(start_server):
    server = await start_server(public_url="https://club.example.org")
    root = await appoint(server, "root")
    files = {"file": ("logo.jpg", picture(kind="JPEG"))}
    await server.http.post("/admin/orders/sitelogo", files=files, headers=as_browser(server, root))

    icons = (await server.http.get("/manifest.webmanifest")).json()["icons"]
    for icon, size in zip(icons, (192, 512), strict=True):
        png = Image.open(io.BytesIO((await server.http.get(icon["src"])).content))
        assert (png.format, png.size) == ("PNG", (size, size))
        assert (png.getpixel((0, 0))[3], png.getpixel((0, size // 2))[3]) == (0, 255)
    html = await page(server, root, "/admin/site")
    assert f'rel="icon" href="{icons[0]["src"]}"' in html
    assert f'og:image" content="https://club.example.org{icons[1]["src"]}"' in html

    assert await submit(server, root, "sitelogo") == "ok"
    moved = await server.http.get("/site/icon-192.png")
    assert moved.headers["location"] == "/static/app/icon-192.png"


async def test_bad_input_is_refused_and_changes_nothing(server):
    before = server.parts.house_rules.site
    for order, arguments, code in [
        ("sitename", {"text": "x" * 61}, "name_too_long"),
        ("siteaccent", {"colour": "red;}body{"}, "bad_colour"),
        ("sitepage", {"page": "admin", "text": "x"}, "bad_request"),
        ("sitepage", {"page": "about", "text": "x" * 20_001}, "bad_request"),
        ("sitelogo", {"file": "logo.png"}, "bad_request"),
        ("sitelogo", {"file": as_argument(b"<svg onload='alert(1)'/>")}, "bad_logo"),
        ("sitelogo", {"file": as_argument(picture()[:100])}, "bad_logo"),
        ("sitelogo", {"file": as_argument(picture((2000, 1)))}, "bad_logo"),
        ("sitelogo", {"file": as_argument(picture((5000, 4000), mode="1"))}, "logo_too_large"),
    ]:
        with pytest.raises(Refusal) as refused:
            await operator(server, order, **arguments)
        assert refused.value.reason == code
    assert server.parts.house_rules.site == before
    assert await audit_trail(server) == []


async def test_it_all_comes_back_from_a_backup(start_server, sqlite_url, postgres_url, tmp_path):
    server = await start_server(smtp_url=f"smtp://127.0.0.1:{free_port()}")  # which is down
    await operator(server, "invitelist", file=as_argument(b"one@example.org"))
    logo, backup = tmp_path / "logo.png", tmp_path / "backup"
    logo.write_bytes(picture())
    assert (await run_command("user", "sitelogo", logo, database_url=sqlite_url))[0] == 0
    await operator(server, "sitename", text=NAME)
    await operator(server, "siteaccent", colour="A1b")
    await operator(server, "sitepage", page="privacy", text="We keep little.")
    assert (await run_command("db", "backup", backup, database_url=sqlite_url))[0] == 0
    assert (await run_command("db", "restore", backup, database_url=postgres_url))[0] == 0

    restored = await start_server(database_url=postgres_url)
    site = restored.parts.house_rules.site
    assert (await operator(restored, "unsentinvites")).text == "one@example.org"
    assert site == server.parts.house_rules.site
    assert (site.name, site.accent, set(site.logo.pngs)) == (NAME, "#aa11bb", {192, 512})
    assert "/site/accent.css?v=aa11bb" in (await restored.http.get("/privacy")).text
    assert (await restored.http.get("/site/accent.css")).text == accent_css("#aa11bb")
