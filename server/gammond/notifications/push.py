"""Web push: the server's key, the services that it may post to, and the posting."""

import asyncio
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from http import HTTPStatus
from importlib import import_module

import orjson
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from gammond.model.notifications import Subscription
from gammond.model.refusals import Reason, Refusal
from gammond.notifications.failures import SubscriptionGone, Undelivered
from gammond.store.channels import kept_key
from gammond.store.database import Database

# Stricter than any URL parser, so that none can find another host in it than we did.
_ENDPOINT = re.compile(r"(https?://[a-z0-9.-]{1,253}(?::[0-9]{1,5})?)/[!-\[\]-~]{0,2000}")
_PATIENCE_SECONDS = 10
_KEPT_BY_SERVICE_SECONDS = 3 * 86_400
_AUTH_BYTES = 16


class Push:
    def __init__(self, services: Sequence[str], contact: str) -> None:
        self._services = services
        self._contact = contact
        self._key = ec.generate_private_key(ec.SECP256R1())

    async def load_key(self, database: Database) -> None:
        """Subscriptions are bound to the key, so the first start's is kept."""
        kept = await kept_key(database, "push", f"{self._key.private_numbers().private_value:x}")
        self._key = ec.derive_private_key(int(kept, 16), ec.SECP256R1())

    @property
    def public_key(self) -> str | None:
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return urlsafe_b64encode(point).decode().rstrip("=") if self._services else None

    def checked(self, subscription: Subscription) -> Subscription:
        """Refuses one that we may not post to, or could not encrypt for. Nothing is looked up."""
        if not self._service_of(subscription.endpoint):
            raise Refusal(Reason.PUSH_SERVICE_REFUSED)
        try:
            point, auth = (urlsafe_b64decode(key + "==") for key in subscription[1:])
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise Refusal(Reason.BAD_PUSH_KEYS) from None
        if len(auth) != _AUTH_BYTES or len(point) != 65:
            raise Refusal(Reason.BAD_PUSH_KEYS)
        keys = (urlsafe_b64encode(key).decode() for key in (point, auth))
        return Subscription(subscription.endpoint, *keys)

    async def send(self, endpoint: str, keys: Mapping[str, str], message: object) -> None:
        """Raises `SubscriptionGone` or `Undelivered`."""
        service = self._service_of(endpoint)
        if not service:
            raise Undelivered("a subscription's service is no longer in --push-services")
        # These take a fifth of a second to load, which neither a start nor a move should wait for.
        await asyncio.to_thread(import_module, "pywebpush")
        import aiohttp
        from py_vapid import Vapid
        from pywebpush import WebPusher

        # pywebpush only encrypts: its own posting follows redirects and reads any answer whole.
        pusher = WebPusher({"endpoint": endpoint, "keys": dict(keys)})
        body = pusher.encode(orjson.dumps(message))["body"]
        signer = Vapid(self._key, conf={"no-strict": True})
        headers = signer.sign({"aud": service, "sub": self._contact}) | {
            "Content-Encoding": "aes128gcm",
            "TTL": str(_KEPT_BY_SERVICE_SECONDS),
        }
        try:
            async with (
                asyncio.timeout(_PATIENCE_SECONDS),
                aiohttp.request(
                    "POST", endpoint, data=body, headers=headers, allow_redirects=False
                ) as answer,
            ):
                status = answer.status
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise Undelivered(f"{service}: {type(error).__name__}") from None
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise SubscriptionGone
        if not HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
            raise Undelivered(f"{service} answered with status {status}")

    def _service_of(self, endpoint: str) -> str | None:
        found = _ENDPOINT.fullmatch(endpoint)
        allowed = found and any(fnmatchcase(found[1], each) for each in self._services)
        return found[1] if found and allowed else None
