"""An authenticator app, and adding it to an account."""

import time

import pyotp

from tests.support.server import PASSWORD


class Factor:
    def __init__(self, secret):
        self.app = pyotp.TOTP(secret)
        self.first_code = self.app.now()

    def next_code(self):
        """Works once after `first_code`, since the server allows for a clock that is ahead."""
        return self.app.at(int(time.time()) + 30)


async def add_factor(client):
    factor = Factor((await client.ask("second_factor", password=PASSWORD))["secret"])
    secrets = await client.ask(
        "second_factor", action="confirm", password=PASSWORD, otp=factor.first_code
    )
    factor.backup_codes, factor.fibs_password = secrets["backup_codes"], secrets["fibs_password"]
    return factor
