"""Postgres URLs as psql reads them. An option is honoured, or refused by name."""

import os
import re
import ssl
from configparser import ConfigParser
from configparser import Error as BadConfigFile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, unquote_plus

from gammond.store.errors import StoreError

_QUERY = re.compile(r"\?(?=[\w.]+=|$)")
_PARTS = re.compile(
    r"(?:(?P<user>[^:/]*)(?::(?P<password>.*))?@)?(?P<hosts>[^/]*)(?:/(?P<dbname>.*))?", re.DOTALL
)
_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:?\[\]]*))(?::([0-9]*))?")
# How the names of the options start whose values may hold an @.
_MAY_HOLD_AN_AT = ("user", "pass", "dbname", "host", "options", "application_name", "ssl")
_UNREADABLE = (
    "bad database URL: use postgresql://USER:PASSWORD@HOST:PORT/NAME?OPTION=VALUE, "
    "and write @ / ? inside any part as %40 %2F %3F"
)

# psql's variables that the driver does not read, or that the checks here must see.
_VARIABLES = {
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "gssencmode": "PGGSSENCMODE",
    "host": "PGHOST",
    "port": "PGPORT",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "requiressl": "PGREQUIRESSL",
    "sslcertmode": "PGSSLCERTMODE",
    "sslcrldir": "PGSSLCRLDIR",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
}
# The driver lacks these. Each may have the values that demand nothing.
_LACKING = {
    "channel_binding": ("disable", "prefer"),
    "client_encoding": ("auto", "utf8", "utf-8", "unicode"),
    "gssdelegation": ("0",),
    "gssencmode": ("disable", "prefer"),
    "hostaddr": (),
    "load_balance_hosts": ("disable",),
    "replication": ("0", "false", "no", "off"),
    "require_auth": (),
    "requirepeer": (),
    "sslcertmode": ("allow",),
    "sslcompression": ("0",),
    "sslcrldir": (),
    "sslsni": ("1",),
}
_INSTEAD = {
    "channel_binding": "; to be sure of the server instead, use "
    "sslmode=verify-full&sslrootcert=system",
}
_NUMBERS = (
    "connect_timeout",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "tcp_user_timeout",
)
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")


@dataclass(frozen=True)
class PostgresUrl:
    addresses: list[tuple[str, int]]
    """Hosts and ports. An empty host is this machine."""
    numbers: dict[str, int]
    """The options about the socket."""
    options: dict[str, str] = field(repr=False)
    """For the driver, which hands those that it does not know to Postgres as settings."""

    def __str__(self) -> str:
        """Without the password, or any option that might be one."""
        user = self.options.get("user", "") + (":***" if "password" in self.options else "")
        hosts = ",".join(
            f"[{host}]:{port}" if ":" in host else f"{quote(host, safe='')}:{port}"
            for host, port in self.addresses
        )
        return f"postgresql://{user and user + '@'}{hosts}/{self.options.get('dbname', '')}"


def parse_postgres_url(after_scheme: str) -> PostgresUrl:
    """Raises `StoreError`, whose message never holds a part of the password."""
    given = _options_in(after_scheme)
    options = {key: os.environ[name] for key, name in _VARIABLES.items() if os.environ.get(name)}
    if service := given.pop("service", os.environ.get("PGSERVICE")):
        options |= _service(service)
    options |= given
    if "hostaddr" in options and "host" not in options:
        options["host"] = options.pop("hostaddr")
    if name := options.pop("fallback_application_name", None):
        options.setdefault("application_name", name)
    _drop_what_the_driver_lacks(options)
    _settle_tls(options)
    addresses = _addresses(options.pop("host", ""), options.pop("port", ""))
    if len(addresses) > 1:  # or some connections might go to a replica
        options.setdefault("target_session_attrs", "read-write")
    numbers = {name: _number(name, options.pop(name)) for name in _NUMBERS if name in options}
    return PostgresUrl(addresses, numbers, options)


def _options_in(text: str) -> dict[str, str]:
    """Unlike `urlsplit`, this takes a password as people paste it, with its @ / ? or #."""
    front, *query = _QUERY.split(text, maxsplit=1)
    parts = _PARTS.fullmatch(front)
    assert parts, "any text matches"
    # It would be a guess where the password ends, and a wrong one would show or send it.
    if re.search("@.*/", parts["password"] or "") or "@" in (parts["dbname"] or ""):
        raise StoreError(_UNREADABLE)
    options = {key: unquote(parts[key] or "") for key in ("user", "password", "dbname")}
    options |= _hosts_and_ports(parts["hosts"])
    for pair in filter(None, "".join(query).split("&")):
        key, equals, value = pair.partition("=")
        if not equals or ("@" in value and not key.startswith(_MAY_HOLD_AN_AT)):
            raise StoreError(_UNREADABLE)
        key = "dbname" if key == "database" else key
        options[key] = unquote_plus(value) if key == "options" else unquote(value)
    return {key: value for key, value in options.items() if value}


def _hosts_and_ports(text: str) -> dict[str, str]:
    hosts, ports = [], []
    for address in text.split(","):
        if not (found := _HOST.fullmatch(address)):
            raise StoreError(_UNREADABLE)
        hosts.append(unquote(found[1] or found[2]))
        ports.append(found[3] or "")
    return {"host": ",".join(hosts), "port": ",".join(ports) if any(ports) else ""}


def _service(name: str) -> dict[str, str]:
    """Read here, because the driver would skip the options that it does not know."""
    file = Path(os.environ.get("PGSERVICEFILE", "~/.pg_service.conf")).expanduser()
    services = ConfigParser(interpolation=None)
    try:
        services.read(file, encoding="utf-8")
        return dict(services[name])
    except (BadConfigFile, KeyError, UnicodeError):
        raise StoreError(f"bad database URL: cannot read service={name} from {file}") from None


def _drop_what_the_driver_lacks(options: dict[str, str]) -> None:
    for name, harmless in _LACKING.items():
        value = options.pop(name, None)
        if value is not None and value.lower() not in harmless:
            raise StoreError(
                f"bad database URL: gammond's Postgres driver cannot honour {name}={value}"
                + _INSTEAD.get(name, "")
            )


def _settle_tls(options: dict[str, str]) -> None:
    """Of the ways to ask for TLS, the strictest counts."""
    meanings = {"true": "require", "1": "require", "false": None, "0": None}
    modes = []
    for name in ("sslmode", "ssl", "requiressl"):
        value = options.pop(name, None)
        mode = meanings.get(value, value) if value and name != "sslmode" else value
        if mode in _SSL_MODES:
            modes.append(mode)
        elif mode:
            raise StoreError(f"bad database URL: {name}={value} is none of {', '.join(_SSL_MODES)}")
        if name == "sslmode" and options.get("sslrootcert") == "system":
            modes.append(_trust_the_system(options, mode))
    if modes:
        options["sslmode"] = max(modes, key=_SSL_MODES.index)
    if options.get("sslmode") in _SSL_MODES[3:]:
        for name in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
            if name in options and not os.access(options[name], os.R_OK):
                raise StoreError(f"bad database URL: cannot read {name}={options[name]}")


def _trust_the_system(options: dict[str, str], mode: str | None) -> str:
    """Anyone can get a certificate from a public authority, so the name must be checked."""
    if mode not in (None, "verify-full"):
        raise StoreError("bad database URL: sslrootcert=system needs sslmode=verify-full")
    if not (authorities := ssl.get_default_verify_paths().cafile):
        raise StoreError(
            "bad database URL: sslrootcert=system finds no certificates; name their file instead"
        )
    options["sslrootcert"] = authorities
    return "verify-full"


def _addresses(host_list: str, port_list: str) -> list[tuple[str, int]]:
    hosts = host_list.split(",")
    ports = [_number("port", port or "5432") for port in port_list.split(",")]
    if len(ports) not in (1, len(hosts)) or not all(0 < port < 65_536 for port in ports):
        raise StoreError("bad database URL: give one port from 1 to 65535, or one for each host")
    addresses = []
    for host, port in zip(hosts, ports * len(hosts), strict=False):
        if host.count(":") == 1 and not host.startswith("/"):  # the driver's own `?host=NAME:PORT`
            host, _, own_port = host.partition(":")
            port = _number("port", own_port)
        addresses.append((host, port))
    return addresses


def _number(name: str, text: str) -> int:
    if not re.fullmatch("-?[0-9]{1,9}", text):
        raise StoreError(f"bad database URL: {name} must be a whole number")
    return int(text)
