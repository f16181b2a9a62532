"""A real Caddy, with a certificate of its own."""

import asyncio
import json
import ssl
import subprocess
from contextlib import asynccontextmanager

from tests.support.programs import require_program


@asynccontextmanager
async def caddy(caddyfile, home, port, *upstream_ports, **variables):
    """Gives a client's TLS context. Caddy keeps to loopback, and out of the system's trust."""
    program = require_program("caddy")
    environment = {
        "HOME": str(home),
        "GAMMOND_PUBLIC_URL": f"https://127.0.0.1:{port}",
        "UPSTREAM": " ".join(f"127.0.0.1:{each}" for each in upstream_ports),
        **variables,
    }
    adapt = [program, "adapt", "--config", caddyfile]
    config = json.loads(await asyncio.to_thread(subprocess.check_output, adapt, env=environment))
    config["admin"] = {"disabled": True}
    config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
    config["apps"]["tls"] = {"automation": {"policies": [{"issuers": [{"module": "internal"}]}]}}
    config["apps"]["http"]["servers"]["srv0"].update(
        listen=[f"127.0.0.1:{port}"], automatic_https={"disable_redirects": True}
    )
    (home / "caddy.json").write_text(json.dumps(config))
    process = await asyncio.create_subprocess_exec(
        program, "run", "--config", home / "caddy.json", env=environment, stderr=subprocess.PIPE
    )
    try:
        await process.stderr.readuntil(b"certificate obtained successfully")
        context = ssl.create_default_context(cafile=next(home.rglob("root.crt")))
        await _until_it_shakes_hands(port, context)
        yield context
    finally:
        process.kill()
        await process.communicate()


async def _until_it_shakes_hands(port, context):
    """Caddy says that it has a certificate a moment before it uses it."""
    while True:
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", port, ssl=context)
            return writer.transport.abort()
        except ssl.SSLCertVerificationError:
            raise
        except OSError:
            await asyncio.sleep(0.02)
