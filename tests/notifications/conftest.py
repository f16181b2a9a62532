import pytest

from tests.support.notifications import mail_server, push_service, settings_for


@pytest.fixture
async def mails():
    async with mail_server() as mails:
        yield mails


@pytest.fixture
async def pushes():
    async with push_service() as pushes:
        yield pushes


@pytest.fixture
def start(mails, pushes, start_server):
    """Starts servers that send at once, and only to the test's own mail server and push service."""
    return lambda **settings: start_server(**settings_for(mails, pushes) | settings)


@pytest.fixture
async def server(start):
    return await start()
