"""A club's own private site, on a phone: from the console to a new member's first page."""

from playwright.async_api import expect

from tests.support.browser import UPRIGHT
from tests.support.pictures import picture
from tests.support.server import PASSWORD
from tests.support.staff import appoint, operator

FITS = "document.documentElement.scrollWidth <= innerWidth"


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def test_from_the_console_to_a_new_member(start_server, open_page):
    server = await start_server(private=True, registration="open")
    await (await appoint(server, "root")).close()
    await operator(server, "registration", mode="invitation")
    page = await open_page(viewport=UPRIGHT)

    await page.goto(f"{server.url}/admin/site")
    await page.get_by_role("main").get_by_role("button", name="Log in").click()
    await page.get_by_label("Name").fill("root")
    await page.get_by_label("Password").fill(PASSWORD)
    await page.keyboard.press("Enter")

    async def save(label, answer):
        await page.get_by_role("button", name=label).click()
        await expect(page.get_by_role("status")).to_contain_text(answer)

    await page.get_by_label("Shown in pages").fill("Riverside Backgammon Club")
    await save("Save the name", "Riverside")
    await page.get_by_label("For links and buttons").fill("#8b1a1a")
    await save("Save the colour", "#8b1a1a")
    await page.get_by_label("A PNG").set_input_files(upload("logo.png", picture()))
    await save("Upload the logo", "The logo is set.")
    await page.locator("summary", has_text="About").click()
    await page.get_by_label("The text of /about").fill("We play on **Fridays**.")
    await save("Save the page", "/about is saved")
    assert await page.evaluate(FITS)

    await page.get_by_role("link", name="Invite a list of members").click()
    await page.get_by_label("The CSV file").set_input_files(upload("list.csv", b"Name\nNewcomer"))
    await save("Invite them", "Each invitation works once")
    async with page.expect_download() as saving:
        await page.get_by_role("link", name="Download the links").click()
    link = (await (await saving.value).path()).read_text().split(",")[-1].strip()
    assert await page.evaluate(FITS)

    page = await open_page(viewport=UPRIGHT)
    await page.goto(f"{server.url}/players/root")
    await expect(page.get_by_role("heading")).to_have_text("Riverside Backgammon Club")
    log_in = page.get_by_role("main").get_by_role("button", name="Log in")
    await expect(log_in).to_have_css("background-color", "rgb(139, 26, 26)")
    await page.goto(link)
    await page.get_by_label("Name, in any script").fill("Newcomer")
    await page.get_by_label("Password").fill(PASSWORD)
    await page.keyboard.press("Enter")
    await page.get_by_role("button", name="Not now").click()
    await expect(page.get_by_role("button", name="Play a bot")).to_be_visible()
    await expect(page.locator("#account")).to_have_text("Newcomer")
    await expect(page.get_by_text("We play on Fridays.")).to_be_visible()

    await operator(server, "ban", target="Newcomer", duration="1d")
    await page.reload()
    await expect(page.get_by_text("You are banned until")).to_be_visible()
    await page.get_by_role("button", name="Your account").click()
    await expect(page.get_by_role("dialog").get_by_text("Export data")).to_be_visible()
