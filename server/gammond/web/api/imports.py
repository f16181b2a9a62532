"""A player's own collection of matches from elsewhere."""

from email.message import Message
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from gammond.model.refusals import Reason, Refusal
from gammond.store.matches import MatchSummary
from gammond.web.api.listings import ListedMatch, Next, cursor_of
from gammond.web.api.queries import Cursor, Limit
from gammond.web.archives import TheImports, TheLibrary
from gammond.web.context import Caller, TheServices, TheVisitor

router = APIRouter(prefix="/imports", tags=["imports"])

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Import(ListedMatch):
    """Its players are names in a file, and never accounts of this server."""

    shared: bool = Field(description="Whether anyone may see it.")
    tags: dict[str, str] = Field(description="The file's headers.")


class Upload(Import):
    new: bool = Field(description="False if you had imported the match before.")
    warnings: list[str] = Field(description="Where the file was not taken at its word.")


class Imports(BaseModel):
    matches: list[Import]
    next: Next


class Sharing(BaseModel):
    shared: bool


@router.post(
    "",
    status_code=HTTPStatus.CREATED,
    responses={200: {"model": Upload, "description": "You had imported the match before"}},
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)
async def upload_match(
    request: Request,
    response: Response,
    services: TheServices,
    library: TheLibrary,
    caller: Caller,
    visitor: TheVisitor,
    shared: bool = False,
) -> Upload:
    """Import the `.mat`, SGF, `oldmoves` or JSON file that is the body of the request.

    A `charset` in `Content-Type` says how its text is encoded.
    """
    declared = Message()
    declared["Content-Type"] = request.headers.get("content-type", "")
    if declared.get_content_maintype() == "multipart":
        raise Refusal(Reason.BAD_FILE, "Send the file itself as the body, not as a form.")
    services.limits.uploads.spend(services.limits.unless_trusted(visitor.address, caller.id))
    match, new, warnings = await library.add(
        caller, await request.body(), share=shared, charset=declared.get_content_charset()
    )
    if not new:
        response.status_code = HTTPStatus.OK
    return Upload.of(match, shared=match.shared, tags=match.tags, new=new, warnings=warnings)


@router.get("")
async def read_imports(
    imports: TheImports, caller: Caller, cursor: Cursor = None, limit: Limit = 20
) -> Imports:
    """Your imports, the latest first."""
    page = await imports.of(caller.id, before=cursor, limit=limit)
    return Imports(matches=list(map(_listed, page.items)), next=cursor_of(page.next))


@router.patch("/{match_id}")
async def share_import(
    match_id: int, sharing: Sharing, imports: TheImports, library: TheLibrary, caller: Caller
) -> Import:
    """Let anyone see one of your imports, or make it private again."""
    await imports.set_shared(caller.id, match_id, sharing.shared)
    return _listed(await library.find(match_id, caller.id))


@router.delete("/{match_id}", status_code=HTTPStatus.NO_CONTENT)
async def delete_import(match_id: int, imports: TheImports, caller: Caller) -> None:
    """Delete one of your imports, and its analysis."""
    await imports.delete(caller.id, match_id)


def _listed(match: MatchSummary) -> Import:
    return Import.of(match, shared=match.shared, tags=match.tags)
