"""The certificate of the TLS port, which can be renewed while the server runs."""

import ssl
from pathlib import Path

import structlog

from gammond.runtime.ports import CannotListen

log = structlog.get_logger()


class Certificate:
    def __init__(self, chain: Path, key: Path) -> None:
        """Raises `CannotListen` if the files cannot be used."""
        self._chain, self._key = chain, key
        self._seen = self._stamps()
        self._context = self._load()

    def context(self) -> ssl.SSLContext:
        """For a new connection: from the files as they are now, or as they last were usable."""
        if self._stamps() != self._seen:
            self.reload()
        return self._context

    def reload(self) -> None:
        self._seen = self._stamps()
        try:
            self._context = self._load()
        except CannotListen as error:
            log.error("keeping the old certificate", cause=str(error))
        else:
            log.info("certificate reloaded")

    def _stamps(self) -> list[tuple[int, int, int]]:
        try:
            files = self._chain.stat(), self._key.stat()
        except OSError:
            return []
        return [(file.st_ino, file.st_size, file.st_ctime_ns) for file in files]

    def _load(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.options |= ssl.OP_NO_RENEGOTIATION
        try:
            # Without a password, OpenSSL would wait for one at the terminal.
            context.load_cert_chain(self._chain, self._key, password="")
        except OSError as error:
            files = f"{self._chain} (--tls-cert) with {self._key} (--tls-key)"
            raise CannotListen(f"cannot use {files}: {_cause(error)}") from None
        return context


def _cause(error: OSError) -> str:
    if not isinstance(error, ssl.SSLError):
        return str(error.strerror)
    if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
        return "the key is not that of the certificate"
    return error.reason or "they must be a PEM certificate and a PEM key without a passphrase"
