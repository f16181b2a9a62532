"""A player's own collection of matches from elsewhere."""

from email.message import Message
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from gammond.accounts.limits import Limits
from gammond.archive.library import Imported
from gammond.model.refusals import Reason, Refusal
from gammond.store.matches import MatchSummary
from gammond.web.api.listings import ListedMatch, Next, cursor_of
from gammond.web.api.queries import Cursor, Limit
from gammond.web.archives import TheImports, TheLibrary
from gammond.web.context import Caller, TheServices, TheVisitor
from gammond.web.languages import asked_language

router = APIRouter(prefix="/imports", tags=["imports"])

_ZIPPED_FILES_AN_UPLOAD = 10
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Import(ListedMatch):
    """Its players are names in a file, and never accounts of this server."""

    shared: bool = Field(description="Whether anyone may see it.")
    tags: dict[str, str] = Field(description="The file's headers.")


class Upload(Import):
    new: bool = Field(description="False if you had imported the match before.")
    warnings: list[str] = Field(description="Where the file was not taken at its word.")
    translated: list[str] = Field(description="The warnings in the language of `Accept-Language`.")


class ZippedFile(BaseModel):
    name: str
    match: Upload | None = None
    error: str | None = Field(None, description="Why there is no match.")
    translated: str | None = Field(None, description="That, in the language of `Accept-Language`.")


class ZipUpload(BaseModel):
    files: list[ZippedFile]


class OwnNames(BaseModel):
    names: list[str] = Field(max_length=100, description="Compared without regard to case.")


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
    """Import the `.mat`, `.xg`, SGF, `oldmoves` or JSON file that is the body of the request.

    A `charset` in `Content-Type` says how its text is encoded.
    """
    charset = _declared_charset(request)
    await _charge(services.limits, visitor.address, caller.id)
    imported = await library.add(caller, await request.body(), share=shared, charset=charset)
    if not imported.is_new:
        response.status_code = HTTPStatus.OK
    return _uploaded(imported)


@router.post("/zip", openapi_extra={"requestBody": {"required": True, "content": _FILE}})
async def upload_zip(
    request: Request,
    services: TheServices,
    library: TheLibrary,
    caller: Caller,
    visitor: TheVisitor,
    shared: bool = False,
) -> ZipUpload:
    """Import every match file in the zip archive that is the body. A bad file stops no other."""
    charset = _declared_charset(request)
    await _charge(services.limits, visitor.address, caller.id)
    members = await library.unpack(caller, await request.body())
    further = len(members) // _ZIPPED_FILES_AN_UPLOAD
    await _charge(services.limits, visitor.address, caller.id, further)
    files = []
    for name, content in members:
        try:
            if not isinstance(content, bytes):
                raise Refusal(Reason.BAD_FILE, str(content))
            imported = await library.add(caller, content, share=shared, charset=charset)
            files.append(ZippedFile(name=name, match=_uploaded(imported)))
        except Refusal as refusal:
            translated = refusal.in_language(asked_language.get())
            files.append(ZippedFile(name=name, error=str(refusal), translated=translated))
    return ZipUpload(files=files)


@router.get("/names")
async def read_own_names(imports: TheImports, caller: Caller) -> OwnNames:
    """What you have said that you are called in your imports."""
    return OwnNames(names=await imports.names(caller.id))


@router.put("/names")
async def set_own_names(own: OwnNames, imports: TheImports, caller: Caller) -> OwnNames:
    """Say what you are called in your imports, which are then all analysed in the background."""
    await imports.set_names(caller.id, own.names)
    return OwnNames(names=await imports.names(caller.id))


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


def _uploaded(imported: Imported) -> Upload:
    match, new, warnings = imported
    translated = list(map(asked_language.get().translate, warnings))
    return Upload.of(
        match,
        shared=match.shared,
        tags=match.tags,
        new=new,
        warnings=warnings,
        translated=translated,
    )


async def _charge(limits: Limits, address: str, user_id: int, uploads: int = 1) -> None:
    await limits.spend_in_turn(limits.uploads, limits.unless_trusted(address, user_id), uploads)


def _declared_charset(request: Request) -> str | None:
    declared = Message()
    declared["Content-Type"] = request.headers.get("content-type", "")
    if declared.get_content_maintype() == "multipart":
        raise Refusal(Reason.BAD_FILE, "Send the file itself as the body, not as a form.")
    return declared.get_content_charset()
