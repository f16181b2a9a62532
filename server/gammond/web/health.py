"""What a supervisor asks."""

import hmac

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from gammond.accounts.limits import parse_address
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.vitals import Vitals

router = APIRouter(tags=["operation"], default_response_class=PlainTextResponse)

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip")


@router.get("/healthz")
async def health() -> str:
    """The process is alive."""
    return "ok\n"


@router.get("/readyz", responses={503: {"description": "No database, or shutting down."}})
async def readiness(request: Request) -> PlainTextResponse:
    """A move made now would be committed."""
    return (
        PlainTextResponse("ok\n")
        if request.app.state.vitals.lifecycle.is_ready
        else PlainTextResponse("not ready\n", 503)
    )


@router.get("/metrics", responses={403: {"description": "Neither local nor with the token."}})
async def read_metrics(request: Request) -> PlainTextResponse:
    """For Prometheus: from the server's own machine, or with the metrics token as a bearer."""
    vitals: Vitals = request.app.state.vitals
    if not (_is_local(request) or _has_token(request, vitals.metrics_token)):
        raise Refusal(Reason.FORBIDDEN)
    for measure in vitals.measurements:
        measure()
    return PlainTextResponse(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def vitals_alone(vitals: Vitals) -> FastAPI:
    """All that a host or a lobby serves."""
    app = FastAPI(openapi_url=None)
    app.state.vitals = vitals
    app.include_router(router)
    app.add_exception_handler(Refusal, lambda _, error: PlainTextResponse(f"{error}\n", 403))
    return app


def _is_local(request: Request) -> bool:
    """A proxy on this machine also comes from loopback, but adds a header or keeps the Host."""
    if request.client is None or any(name in request.headers for name in _PROXY_HEADERS):
        return False
    return _is_loopback(request.client.host) and _is_loopback(request.url.hostname or "")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or parse_address(host).is_loopback
    except ValueError:
        return False


def _has_token(request: Request, token: str | None) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if not token or scheme.lower() != "bearer":
        return False
    return hmac.compare_digest(given.encode("latin-1"), token.encode())
