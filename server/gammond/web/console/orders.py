"""Where the console's forms go: see `order_form` in templates/console/parts.html."""

from fastapi import APIRouter
from fastapi.responses import RedirectResponse

from gammond.web.console.frame import ROOT, TheConsole

router = APIRouter(prefix=ROOT)


@router.post("/orders/{name}")
async def give_order(console: TheConsole, name: str) -> RedirectResponse:
    async with console.request.form(max_files=1) as fields:
        answer = await console.give_from_form(name, fields)
    return console.done(answer.text, str(fields.get("back", ROOT)))
