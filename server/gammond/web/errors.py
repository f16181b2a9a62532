"""One shape for every HTTP error: a code and a message, as JSON or on a page."""

from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from gammond.model.refusals import Reason, Refusal, reason_for
from gammond.model.text import printable, printable_translation
from gammond.runtime.errors import Outage
from gammond.runtime.languages import ENGLISH, N_
from gammond.runtime.metrics import REFUSALS
from gammond.web import invalid_requests
from gammond.web.languages import asked_language
from gammond.web.templating import render

_STATUSES = {
    Reason.BAD_LOGIN: HTTPStatus.UNAUTHORIZED,
    Reason.BAD_RECOVERY_CODE: HTTPStatus.UNAUTHORIZED,
    Reason.NEEDS_OTP: HTTPStatus.UNAUTHORIZED,
    Reason.BAD_OTP: HTTPStatus.UNAUTHORIZED,
    Reason.POWERS_WITHHELD: HTTPStatus.FORBIDDEN,
    Reason.BAD_SETUP_LINK: HTTPStatus.NOT_FOUND,
    Reason.NO_SUCH_REPORT: HTTPStatus.NOT_FOUND,
    Reason.BAD_TOKEN: HTTPStatus.UNAUTHORIZED,
    Reason.NOT_LOGGED_IN: HTTPStatus.UNAUTHORIZED,
    Reason.FORBIDDEN: HTTPStatus.FORBIDDEN,
    Reason.FOREIGN_ORIGIN: HTTPStatus.FORBIDDEN,
    Reason.NEEDS_ACCOUNT: HTTPStatus.FORBIDDEN,
    Reason.WRONG_PASSWORD: HTTPStatus.FORBIDDEN,
    Reason.BANNED: HTTPStatus.FORBIDDEN,
    Reason.REGISTRATION_CLOSED: HTTPStatus.FORBIDDEN,
    Reason.NO_GUESTS: HTTPStatus.FORBIDDEN,
    Reason.NEEDS_INVITATION_CODE: HTTPStatus.FORBIDDEN,
    Reason.BAD_INVITATION_CODE: HTTPStatus.FORBIDDEN,
    Reason.UNKNOWN_USER: HTTPStatus.NOT_FOUND,
    Reason.NO_SUCH_MATCH: HTTPStatus.NOT_FOUND,
    Reason.NO_SUCH_CARD: HTTPStatus.NOT_FOUND,
    Reason.DAY_OVER: HTTPStatus.CONFLICT,
    Reason.NO_SUCH_TOURNAMENT: HTTPStatus.NOT_FOUND,
    Reason.NO_START_TIME: HTTPStatus.NOT_FOUND,
    Reason.ONLY_STAFF_DIRECT: HTTPStatus.FORBIDDEN,
    Reason.NOT_THE_DIRECTOR: HTTPStatus.FORBIDDEN,
    Reason.OWN_PAIRING: HTTPStatus.FORBIDDEN,
    Reason.TOO_MANY_TOURNAMENTS: HTTPStatus.TOO_MANY_REQUESTS,
    Reason.ALREADY_ENTERED: HTTPStatus.CONFLICT,
    Reason.ALREADY_STARTED: HTTPStatus.CONFLICT,
    Reason.TOURNAMENT_FULL: HTTPStatus.CONFLICT,
    Reason.TOURNAMENT_OVER: HTTPStatus.CONFLICT,
    Reason.NAME_TAKEN: HTTPStatus.CONFLICT,
    Reason.MATCH_UNFINISHED: HTTPStatus.CONFLICT,
    Reason.IN_LIVE_PLAY: HTTPStatus.CONFLICT,
    Reason.ROLLOUTS_SPENT: HTTPStatus.TOO_MANY_REQUESTS,
    Reason.BAD_ROLLOUT: HTTPStatus.UNPROCESSABLE_ENTITY,
    Reason.NO_SUCH_ROLLOUT: HTTPStatus.NOT_FOUND,
    Reason.CANNOT_JUDGE: HTTPStatus.UNPROCESSABLE_ENTITY,
    Reason.BAD_FILE: HTTPStatus.UNPROCESSABLE_ENTITY,
    Reason.BAD_POSITION: HTTPStatus.UNPROCESSABLE_ENTITY,
    Reason.RATE_LIMITED: HTTPStatus.TOO_MANY_REQUESTS,
    Reason.QUOTA_SPENT: HTTPStatus.TOO_MANY_REQUESTS,
    Reason.TOO_MANY_REPORTS: HTTPStatus.TOO_MANY_REQUESTS,
    Reason.SERVER_ERROR: HTTPStatus.INTERNAL_SERVER_ERROR,
    Reason.NO_ENGINE: HTTPStatus.SERVICE_UNAVAILABLE,
    Reason.BUSY: HTTPStatus.SERVICE_UNAVAILABLE,
    Reason.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
    Reason.SHUTTING_DOWN: HTTPStatus.SERVICE_UNAVAILABLE,
}
_TITLES = {
    HTTPStatus.NOT_FOUND: N_("Not found"),
    HTTPStatus.UNPROCESSABLE_ENTITY: N_("Something is wrong with this address"),
    HTTPStatus.TOO_MANY_REQUESTS: N_("Please wait a little"),
    HTTPStatus.SERVICE_UNAVAILABLE: N_("Please try again in a moment"),
}
_ROUTING = {
    HTTPStatus.NOT_FOUND: N_("There is nothing at this address."),
    HTTPStatus.METHOD_NOT_ALLOWED: N_("This address does not take that kind of request."),
}


class Problem(BaseModel):
    """Why a request was refused."""

    code: str
    message: str
    translated: str | None = None
    """The message in the language of `Accept-Language`, if that is not English."""


def handle_errors(site: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return respond(request, error)

    for kind in (Refusal, Outage, HTTPException, RequestValidationError):
        site.add_exception_handler(kind, handle)


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "") and "/api/" not in request.scope["path"]


def respond(request: Request, error: Exception) -> Response:
    status, code, message, headers = _explain(error)
    REFUSALS.labels(code).inc()
    problem = Problem(code=code, message=printable(message))
    language = asked_language.get()
    if wants_page(request):
        if isinstance(error, RequestValidationError):
            message = invalid_requests.for_a_reader(error)
        page = render(
            "error.html",
            title=language.template(_TITLES.get(status, N_("This page cannot be shown"))),
            message=_translate(error, message),
            needs_login=status is HTTPStatus.UNAUTHORIZED,
            may_be_private=code == Reason.NO_SUCH_MATCH,
        )
        page.status_code = status
        page.headers.update(headers)
        return page
    if language != ENGLISH:
        problem.translated = _translate(error, message)
    return JSONResponse(problem.model_dump(exclude_none=True), status, headers)


def _translate(error: Exception, message: str) -> str:
    language = asked_language.get()
    return printable_translation(
        error.in_language(language) if isinstance(error, Refusal) else language.template(message)
    )


def status_for(refusal: Refusal) -> HTTPStatus:
    return _STATUSES.get(refusal.reason, HTTPStatus.BAD_REQUEST)


def _explain(error: Exception) -> tuple[HTTPStatus, str, str, dict[str, str]]:
    if isinstance(error, HTTPException):
        status = HTTPStatus(error.status_code)
        code = "too_large" if status == 413 else status.name.lower()
        message = _ROUTING.get(status, error.detail)
        return status, code, message, dict(error.headers or {})
    if isinstance(error, RequestValidationError):
        message = invalid_requests.for_a_program(error)
        return HTTPStatus.UNPROCESSABLE_ENTITY, "bad_request", message, {}
    refusal = error if isinstance(error, Refusal) else Refusal(reason_for(error))
    status = status_for(refusal)
    headers = {"Retry-After": str(refusal.number)} if refusal.reason is Reason.RATE_LIMITED else {}
    return status, refusal.reason.value, str(refusal), headers
