"""What every section of the console shares: who may come in, its pages, and giving orders."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import UploadFile

from gammond.gateway.services import Services
from gammond.model.accounts import Account, Role
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.orders import FILE, Answer
from gammond.moderation.staff import ORDERS
from gammond.runtime.sentences import Sentence
from gammond.web.console import audit_words
from gammond.web.context import Caller, TheServices, TheVisitor
from gammond.web.languages import asked_language
from gammond.web.templating import render_for
from gammond.web.visitor import Visitor

ROOT = "/admin"
_ANSWER_COOKIE = "gammond_answer"
_LONGEST_ANSWER_BYTES = 2500  # in base 64, it must fit a cookie


class Console:
    """One request by a member of staff, whose account was read for this request."""

    def __init__(self, request: Request, services: Services, me: Account, visitor: Visitor) -> None:
        self.request, self.services, self.me, self.visitor = request, services, me, visitor

    def may(self, order: str) -> bool:
        role = ORDERS[order].role
        return role is not None and self.me.role.includes(role)

    async def give(self, order: str, /, **arguments: object) -> Answer:
        return await self.services.staff.give(order, self.me, arguments)

    async def read(self, order: str, /, **arguments: object) -> Mapping[str, object]:
        """Reading is an order too, so that the rules of rank are those of the typed commands."""
        return (await self.give(order, **arguments)).data

    async def give_from_form(self, order: str, fields: Mapping[str, object]) -> Answer:
        """The fields are the order's arguments. An empty one is left to its default."""
        if order not in ORDERS:
            raise Refusal(Reason.UNKNOWN_COMMAND, order[:40])
        self.services.staff.check_role(order, self.me)
        if ORDERS[order].asks_password:
            password = str(fields.get("password", ""))
            await self.services.login.confirm_password(self.me, password, self.visitor.address)
        arguments = {
            name: value.replace("\r\n", "\n") if isinstance(value, str) else value
            for name, value in fields.items()
            if value and name in ORDERS[order].arguments.model_fields
        }
        if isinstance(upload := arguments.get(FILE), UploadFile):
            if not (content := await upload.read()):
                raise Refusal(Reason.BAD_FILE, Sentence("The file is empty."))
            arguments[FILE] = base64.b64encode(content).decode()
        return await self.give(order, **arguments)

    def done(self, text: str, path: str) -> RedirectResponse:
        """Go on to a page of the console, which shows `text` once. Reloading repeats nothing."""
        text = asked_language.get().translate(text)
        response = RedirectResponse(path if path.startswith(ROOT) else ROOT, 303)
        response.set_cookie(
            _ANSWER_COOKIE,
            base64.urlsafe_b64encode(text.encode()[:_LONGEST_ANSWER_BYTES]).decode(),
            max_age=60,
            path=ROOT,
            httponly=True,
            samesite="strict",
            secure=self.visitor.secure,
        )
        return response

    def page(self, template: str, **values: object) -> HTMLResponse:
        """The template extends console/frame.html."""
        sections: tuple[Section, ...] = self.request.app.state.console_sections
        url, answer = self.request.url, ""
        with suppress(ValueError):
            sent = self.request.cookies.get(_ANSWER_COOKIE, "")
            answer = base64.urlsafe_b64decode(sent).decode(errors="ignore")
        containing = (each for each in sections if url.path.startswith(each.path))
        page = render_for(
            self.me,
            template,
            sections=[each for each in sections if self.me.role.includes(each.role)],
            current=max(containing, key=lambda each: len(each.path), default=None),
            here=f"{url.path}?{url.query}".removesuffix("?"),
            may=self.may,
            orders=ORDERS,
            audit_words=audit_words,
            answer=answer,
            **values,
        )
        if answer:
            page.delete_cookie(_ANSWER_COOKIE, ROOT)
        return page


async def _console(
    request: Request, services: TheServices, me: Caller, visitor: TheVisitor
) -> Console:
    """`Caller` has refused any form that another site's page sent."""
    services.staff.admit(me, Role.MODERATOR)
    return Console(request, services, me, visitor)


TheConsole = Annotated[Console, Depends(_console)]


class Section:
    """A label in the navigation, and a router that only staff of the role get through."""

    def __init__(self, path: str, label: str, role: Role = Role.MODERATOR) -> None:
        async def admit(console: TheConsole) -> None:
            console.services.staff.admit(console.me, role)

        self.path, self.label, self.role = ROOT + path, label, role
        self.router = APIRouter(prefix=self.path, dependencies=[Depends(admit)])
