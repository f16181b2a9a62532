"""deploy/Caddyfile in a real Caddy, over plain HTTP, before a stand-in that answers everything."""

import json
import subprocess
import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.ports import free_port
from tests.support.programs import require_program


class EchoForwardedFor(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.headers["X-Forwarded-For"].encode())


@pytest.fixture(scope="module")
def upstream():
    with HTTPServer(("127.0.0.1", 0), EchoForwardedFor) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def caddy_port(upstream, pytestconfig, tmp_path_factory):
    caddy, port, home = require_program("caddy"), free_port(), tmp_path_factory.mktemp("caddy")
    url = f"http://127.0.0.1:{port}"
    environment = {"HOME": str(home), "GAMMOND_PUBLIC_URL": url, "UPSTREAM": upstream}
    adapt = [caddy, "adapt", "--config", pytestconfig.rootpath / "deploy/Caddyfile"]
    config = json.loads(subprocess.check_output(adapt, env=environment))
    config["admin"] = {"disabled": True}
    config["apps"]["http"]["servers"]["srv0"]["listen"] = [f"127.0.0.1:{port}"]
    (home / "caddy.json").write_text(json.dumps(config))
    run = [caddy, "run", "--config", home / "caddy.json"]
    with subprocess.Popen(run, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("serving initial configuration" in line for line in process.stderr)
            yield port
        finally:
            process.terminate()


def get(port, path, headers=None):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_requests_go_through_with_the_clients_true_address(caddy_port):
    assert get(caddy_port, "/players", {"X-Forwarded-For": "192.0.2.1"}) == (200, "127.0.0.1")


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "/metrics?a", "//metrics", "/%6detrics"])
def test_metrics_are_not_exposed(caddy_port, path):
    assert get(caddy_port, path) == (404, "")
