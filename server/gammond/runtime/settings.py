"""Every setting. Each is a flag of `gammond serve` and a `GAMMOND_<NAME>` variable."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from gammond.runtime.errors import OperatorError

ENV_PREFIX = "GAMMOND_"
LONGEST_SITE_NAME = 60
_ONE_LINE = r"[^\x00-\x1f\x7f-\x9f\u2028\u2029]+"
_ADDRESS = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+"
_SENDER = rf"{_ADDRESS}|[^<>\r\n]*<{_ADDRESS}>"
_BROWSERS_PUSH_SERVICES = (
    "https://fcm.googleapis.com",
    "https://*.push.services.mozilla.com",
    "https://*.push.apple.com",
    "https://*.notify.windows.com",
)
_EVERY_ADDRESS = ("0.0.0.0", "::")


class BadSetting(OperatorError):
    """A setting cannot be used; the message is one line that names it."""


class Sender(NamedTuple):
    name: str
    address: str


def _matching(pattern: str, in_words: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"must be {in_words}")
        return text

    return AfterValidator(check)


def _parse_networks(value: object) -> object:
    if isinstance(value, str):
        return tuple(ip_network(part, strict=False) for part in value.replace(",", " ").split())
    return value


def _parse_origins(value: object) -> object:
    if not isinstance(value, str):
        return value
    hosts = [host.rstrip("/") for host in value.lower().replace(",", " ").split() if host != "none"]
    for host in hosts:
        if not re.fullmatch(r"(https?://)?(\*\.)?[a-z0-9.-]+(:[0-9]+)?", host):
            raise ValueError(f"{host} is not a host such as push.example.org or *.example.org")
    return tuple(host if "://" in host else f"https://{host}" for host in hosts)


def _is_url(text: str, *schemes: str) -> bool:
    try:
        url = urlsplit(text)
        # A "/", "?" or "#" in a password ends the host, and would make one of the user's name.
        is_whole = text.count("@") == url.netloc.count("@")
        return url.scheme in schemes and bool(url.hostname) and url.port != 0 and is_whole
    except ValueError:
        return False


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('gammond') / 'gammond.sqlite3'}"


Networks = Annotated[
    tuple[IPv4Network | IPv6Network, ...], NoDecode, BeforeValidator(_parse_networks)
]
Origins = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_parse_origins)]
SiteUrl = Annotated[str, _matching(r"https?://[^/\s]+/?", "like https://example.org, with no path")]
Mailbox = Annotated[str, _matching(_SENDER, "like club@example.org or Club <club@example.org>")]
SiteName = Annotated[str, Field(max_length=LONGEST_SITE_NAME), _matching(_ONE_LINE, "one line")]
Port = Annotated[int, Field(ge=0, le=65535)]
Count = Annotated[int, Field(ge=1)]
Duration = Annotated[float, Field(gt=0, le=1e8)]


class Settings(BaseSettings):
    """An attribute's docstring is its help text and its entry in the settings reference."""

    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    host: str = "127.0.0.1"
    """Addresses to listen on, separated by commas; `0.0.0.0,::` is all of IPv4 and IPv6."""
    telnet_port: Port = 4321
    """Port of the text protocol; 0 picks a free one."""
    http_port: Port = 8080
    """Port of the pages, the API and both websockets; 0 picks a free one."""
    tls_port: Port | None = None
    """Port of the text protocol over TLS. Needs a certificate and a key."""
    tls_cert: FilePath | None = None
    """PEM certificate chain for the TLS port; read again when it changes, and on SIGHUP."""
    tls_key: FilePath | None = None
    """PEM private key for the TLS port."""
    public_url: SiteUrl | None = None
    """The address that players open in a browser, such as `https://example.org`."""
    trusted_networks: Networks = ()
    """Networks (CIDR, separated by commas) exempt from per-address and rate limits."""
    trusted_proxies: Networks = ()
    """Networks whose `X-Forwarded-For` and `X-Forwarded-Proto` headers are believed."""
    proxy_protocol_from: Networks = ()
    """Networks of balancers, which must send a PROXY header to the telnet and TLS ports."""

    database_url: str = Field(default_factory=_default_database_url, repr=False)
    """A `postgresql://` or `sqlite:///` URL; by default a file in the user's data folder."""
    standby: bool = False
    """Wait until the server that owns the database stops, then take over."""
    lock_timeout_seconds: Annotated[float, Field(ge=2, le=3600)] = 4
    """How long Postgres lets a silent server keep the database."""
    backup_dir: Path | None = None
    """Where the server's own backups go; by default beside a SQLite file, or in the data folder."""
    backup_hours: Annotated[int, Field(ge=0, le=8760)] = 0
    """Hours between those backups, or 0 for none, unless staff set otherwise."""
    backups_kept: Count = 7
    """How many of them are kept, unless staff set otherwise."""

    nats_url: str | None = Field(default=None, repr=False)
    """The broker of a site with several processes: `nats://USER:PASSWORD@HOST:PORT` or `tls://`.
    Commas separate the servers of one NATS cluster."""
    role: Literal["gateway", "host", "lobby"] | None = None
    """With a broker, what this process is: `gateway`, `host` or `lobby`."""
    nats_credentials: FilePath | None = None
    """A `.creds` file for the broker."""
    nats_ca: FilePath | None = None
    """PEM certificates that vouch for the broker, in place of the system's."""
    nats_cert: FilePath | None = None
    """PEM certificate that this process shows the broker."""
    nats_key: FilePath | None = None
    """PEM private key for that certificate."""

    no_bots: bool = False
    """Run without house bots."""
    engine_workers: Count = 2
    """Processes that compute bot moves and analysis."""
    analyse_here: bool = True
    """Work on analysis jobs in the server; otherwise they wait for `gammond worker`."""
    analyse_rated: bool = True
    """Analyse every rated match without being asked, whenever no other analysis waits."""
    analysis_quota: Count = 30
    """Matches that one player may have analysed in 24 hours."""
    rollout_quota: Count = 20
    """Rollouts that one player may start in 24 hours."""

    hold_seconds: Duration = 60
    """How long the seat of a disconnected JSON client is held."""
    stall_seconds: Duration = 300
    """How long a player may stall, or ignore a call to resume, without being blamed."""
    saved_match_days: Duration = 30
    """Days until a saved match is lost by the player to blame, or else void."""
    max_blamed_matches: Count = 8
    """Saved matches that a player may be blamed for and still start a rated one."""

    tournament_directors: Literal["players", "staff"] = "players"
    """Who may set up a tournament: any registered player, or only the staff."""
    max_directed_tournaments: Count = 5
    """Open or running tournaments that one player may direct. The staff have no limit."""

    site_name: SiteName = "gammond"
    """The name in pages, mails and the telnet banner, unless staff set another."""
    private: bool = False
    """Show nothing about members or their matches without a login, and admit no guests.
    Registration is then by invitation, unless you choose otherwise."""
    registration: Literal["open", "invitation", "closed"] = "open"
    """Who may create an account, unless staff set otherwise. Only `open` admits guests."""
    min_password_length: Annotated[int, Field(ge=1, le=64)] = 8
    """Shortest password."""
    cheap_password_hashes: bool = False
    """Hash new passwords weakly. Only for tests and benchmarks."""
    token_days: Duration = 90
    """Days that a login token lasts."""

    smtp_url: str | None = Field(default=None, repr=False)
    """The mail server, as `smtp://USER:PASSWORD@HOST:PORT` or `smtps://`. Without it, no mail."""
    mail_from: Mailbox | None = None
    """The sender of mails, such as `Club <club@example.org>`; by default `gammond@` the site."""
    notify_after_seconds: Annotated[float, Field(ge=0, le=86_400)] = 300
    """How long a notification waits before it is mailed, or pushed to a player who is on."""
    push_services: Origins = _BROWSERS_PUSH_SERVICES
    """Hosts that pushes may go to, separated by commas, or `none`. By default, the browsers'."""
    notification_mails_per_day: Count = 24
    """Mails of notifications to one player. What is due past it is gathered into a later one."""
    mailed_codes_per_hour: Count = 10
    """Mails to confirm an address or reset a password that one network address may ask for."""

    max_connections: Count = 12_000
    """Telnet and websocket connections to one process. As many again may be plain HTTP."""
    max_connections_per_address: Count = 100
    """The same, from one address; an IPv6 /64 counts as one address."""
    login_seconds: Duration = 180
    """Time that a connection has to log in."""
    idle_seconds: Duration = 7200
    """Time without a command after which a player is logged out."""
    outbox_bytes: Annotated[int, Field(ge=4096)] = 512 * 1024
    """Output that a client may leave unread before it is dropped."""
    registrations_per_hour: Count = 30
    """New accounts from one address."""
    guests_per_hour: Count = 60
    """New guests from one address."""
    logins_per_minute: Count = 120
    """Logins from one address, failed or not."""
    failed_logins_per_hour: Count = 30
    """Wrong passwords from one address."""
    failed_logins_per_account_per_hour: Count = 60
    """Wrong passwords for one account. Past it, an address gets one try an hour."""
    commands_per_minute: Count = 600
    """Commands from one connection. Legal play is never limited."""
    chat_per_minute: Count = 60
    """Chat lines from one player."""
    invitations_per_minute: Count = 30
    """Invitations and offers from one player."""
    hints_per_minute: Count = 30
    """Hints for one player."""
    answers_per_minute: Count = 90
    """Practice answers, saved positions and decisions shown to the tutor, for one player."""
    positions_per_minute: Count = 180
    """Quick analyses and images of positions for one address. A deep analysis counts as 10."""
    uploads_per_hour: Count = 300
    """Match files that one player may upload. Ten in a zip archive count as one."""
    max_stored_messages: Count = 50
    """Messages that may wait for one absent player."""
    max_open_reports: Count = 10
    """Reports by one player that may wait for the staff."""
    max_seats: Count = 16
    """Matches that one JSON client may ask to play at once."""
    http_requests_per_minute: Count = 1200
    """HTTP requests from one address. A static file counts 0.1, each 64 KiB either way 1."""
    max_body_bytes: Count = 2 * 1024 * 1024
    """Size of an HTTP request's body."""
    max_zip_bytes: Count = 20 * 1024 * 1024
    """Size of an uploaded zip archive of match files."""
    request_seconds: Duration = 60
    """Time to finish a TLS handshake, or to send an HTTP request and read its answer."""

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """Least severe log entries to write."""
    log_format: Literal["auto", "json", "text"] = "auto"
    """`auto` writes text to a terminal and JSON lines elsewhere."""
    metrics_token: str | None = Field(default=None, repr=False)
    """Bearer token that opens `/metrics` to addresses other than loopback."""

    @model_validator(mode="after")
    def _tls_is_complete(self) -> "Settings":
        if self.tls_port is not None and not (self.tls_cert and self.tls_key):
            raise ValueError("--tls-port needs --tls-cert and --tls-key")
        return self

    @model_validator(mode="after")
    def _smtp_url_is_usable(self) -> "Settings":
        """Not the field's own check, whose message would show the password."""
        if self.smtp_url and not _is_url(self.smtp_url, "smtp", "smtps"):
            raise ValueError(
                "--smtp-url is smtp://USER:PASSWORD@HOST:PORT, or the same with smtps; "
                "percent-encode any /, ? or # in the password"
            )
        if self.smtp_url and not re.fullmatch(_ADDRESS, self.sender.address):
            raise ValueError(f"--smtp-url needs --mail-from: {self.sender.address} cannot send")
        return self

    @model_validator(mode="after")
    def _cluster_is_complete(self) -> "Settings":
        if self.role and not self.nats_url:
            raise ValueError("--role needs --nats-url; leave both out for a single server")
        if not all(_is_url(url, "nats", "tls") for url in self.nats_urls):
            raise ValueError("--nats-url is nats://USER:PASSWORD@HOST:PORT, or the same with tls")
        if self.nats_key and not self.nats_cert:
            raise ValueError("--nats-key needs --nats-cert")
        if self.role and self.smtp_url and not self.public_url:
            raise ValueError("with --role, --smtp-url needs --public-url for the links in mails")
        return self

    @property
    def nats_urls(self) -> list[str]:
        return [url.strip() for url in self.nats_url.split(",")] if self.nats_url else []

    @property
    def sender(self) -> Sender:
        """Not by `parseaddr`, which takes a bracket or a comma in the name for something else."""
        usual = f"gammond@{urlsplit(self.browser_url(self.http_port)).hostname}"
        name, _, address = (self.mail_from or usual).removesuffix(">").rpartition("<")
        return Sender(re.sub('^"(.*)"$', r"\1", name.strip()), address)

    @property
    def who_may_join(self) -> str:
        """A private site that anyone could join would hide nothing."""
        is_chosen = "registration" in self.model_fields_set
        return "invitation" if self.private and not is_chosen else self.registration

    @property
    def local_host(self) -> str:
        """A name by which this machine reaches the server."""
        host = self.host.replace(",", " ").split()[0].strip("[]")
        return "localhost" if host in _EVERY_ADDRESS else host

    def browser_url(self, http_port: int) -> str:
        host = f"[{self.local_host}]" if ":" in self.local_host else self.local_host
        return (self.public_url or f"http://{host}:{http_port}").rstrip("/")


def load_settings(**flags: Any) -> Settings:
    """Settings from the flags that are not None, then the environment; raises `BadSetting`."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        if not first["loc"]:
            raise BadSetting(f"bad settings: {cause}") from None
        name = str(first["loc"][0])
        flag = name.replace("_", "-")
        raise BadSetting(
            f"bad setting --{flag} ({ENV_PREFIX}{name.upper()}) {first['input']!r}: {cause}"
        ) from None
