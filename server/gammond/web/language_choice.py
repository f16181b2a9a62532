"""At a login, the browser and the account tell each other their language."""

from starlette.requests import Request
from starlette.responses import Response

from gammond.accounts.accounts import Accounts
from gammond.model.accounts import Account
from gammond.runtime.languages import ENGLISH, language_for
from gammond.web.languages import COOKIE, asked_language, remember


async def share_choice(
    request: Request, response: Response, account: Account, accounts: Accounts, *, secure: bool
) -> None:
    """An account that has none takes the one that its owner reads, so that mails come in it."""
    if kept := language_for(account.preferences.language):
        remember(response, kept, secure=secure)
        return
    chosen = language_for(request.cookies.get(COOKIE))
    if chosen or asked_language.get() != ENGLISH:
        await accounts.set_preferences(account, language=(chosen or asked_language.get()).code)
