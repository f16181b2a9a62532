import asyncio
import signal
import ssl

import pytest

from gammond.runtime.ports import CannotListen
from tests.support.certificates import issue
from tests.support.ports import free_port
from tests.support.raw import eventually, raw
from tests.support.server import PASSWORD, spawned


@pytest.fixture
def files(tmp_path):
    return {"tls_cert": tmp_path / "chain.pem", "tls_key": tmp_path / "key.pem"}


async def greeted(server, port, context, host="127.0.0.1"):
    client = await raw(server, port, host, ssl=context)
    await client.through(b"login: ")
    return client


async def test_a_renewed_certificate_is_used_and_a_broken_one_is_not(start_server, files):
    first = issue(**files)
    server = await start_server(tls_port=0, **files)
    port = server.app.ports.tls
    early = await greeted(server, port, first)

    second = issue(**files)
    await greeted(server, port, second)
    with pytest.raises(ssl.SSLCertVerificationError):
        await greeted(server, port, first)

    files["tls_cert"].write_text("half a file")
    await greeted(server, port, second)
    files["tls_key"].unlink()
    await greeted(server, port, second)

    await server.register("alice")
    early.write(f"login test 1008 alice {PASSWORD}\r\n".encode())
    await early.through(b"1 alice ")


async def test_a_line_that_never_ends_closes_the_connection(start_server, files):
    context = issue(**files)
    server = await start_server(tls_port=0, **files)
    client = await greeted(server, server.app.ports.tls, context)
    client.write(b"x" * 65537)
    await client.through(b"** No line end in 65536 bytes.")
    assert await client.rest() == b"\r\n"


async def test_a_real_server_plays_over_tls_and_reloads_on_sighup(sqlite_url, files):
    context, port = issue(**files), free_port()
    async with spawned(database_url=sqlite_url, tls_port=port, **files) as server:
        assert f"TLS        127.0.0.1:{port}" in server.directions
        server.process.send_signal(signal.SIGHUP)
        await eventually(lambda: "certificate reloaded" in server.log)
        files["tls_cert"].write_text("")
        server.process.send_signal(signal.SIGHUP)
        await eventually(lambda: "keeping the old certificate" in server.log)

        plain = await raw(server, port)
        plain.write(b"login test 1008 alice secret\r\n")
        assert b"login" not in await plain.rest()
        client = await greeted(server, port, context)
        client.write(f"guest\r\nname alice\r\n{PASSWORD}\r\n{PASSWORD}\r\n".encode())
        client.write((b"x" * 60_000 + b"\r\n") * 5 + b"whoami\r\n" * 100 + b"lastly\r\n")
        await client.through(b"'lastly'")
        assert await server.terminate() == 0
        assert "Traceback" not in server.log


async def test_unusable_files_are_named_in_one_line(start_server, files, tmp_path):
    async def refusal():
        with pytest.raises(
            CannotListen, match=r"^cannot use .*--tls-cert.*--tls-key\): .*$"
        ) as error:
            await start_server(tls_port=0, **files)
        return str(error.value)

    issue(**files, key_option="-passout pass:secret")
    assert "without a passphrase" in await refusal()
    issue(tmp_path / "other.pem", files["tls_key"])
    assert "not that of the certificate" in await refusal()
    files["tls_cert"].write_text("text")
    assert "must be a PEM certificate" in await refusal()


async def test_unfinished_handshakes_are_counted_and_ended(start_server, files):
    context = issue(**files)
    limits = {"trusted_networks": "", "max_connections_per_address": 2, "request_seconds": 1}
    server = await start_server(tls_port=0, **files, **limits)
    port, handshakes = server.app.ports.tls, server.parts.limits.tls_handshakes
    *silent, one_too_many = await asyncio.gather(*(raw(server, port) for _ in range(3)))
    assert await one_too_many.rest() == b""
    assert handshakes.count == 2
    for client in silent:
        assert await client.rest() == b""
    await eventually(lambda: handshakes.count == 0)
    await greeted(server, port, context)


async def test_every_port_listens_on_ipv6_too(start_server, files):
    context = issue(**files)
    try:
        server = await start_server(host="127.0.0.1,::1", tls_port=0, **files)
    except CannotListen as error:
        pytest.skip(str(error))
    await server.register("alice")
    await greeted(server, server.app.ports.tls, context, "::1")
    telnet = await raw(server, server.telnet_port, "::1")
    telnet.write(f"login test 1008 alice {PASSWORD}\r\n".encode())
    await telnet.through(b"1 alice ")
    assert server.session_of("alice").arrival.address == "::1"
    assert (await server.http.get(f"http://[::1]:{server.http_port}/metrics")).status_code == 200
