"""The compose file, as docker-compose reads it. No container is started."""

import asyncio
import ipaddress
import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from tests.support.ports import free_port
from tests.support.programs import require_program

PASSWORD = "p@ss/w:rd?#%41 &"
CLUSTER = {"NATS_PASSWORD": "12e4", "SINGLE_SERVER": "0"}
ROLES = [f"{role}-{number}" for role in ("lobby", "host", "gateway") for number in (1, 2)]


@pytest.fixture(scope="module")
def compose(pytestconfig, tmp_path_factory):
    # A copy, away from any .env in the checkout.
    folder = tmp_path_factory.mktemp("compose")
    shutil.copy(pytestconfig.rootpath / "docker-compose.yml", folder)

    def config(*profiles, **variables):
        options = [f"--profile={profile}" for profile in profiles]
        return subprocess.run(
            [require_program("docker-compose"), *options, "config"],
            cwd=folder,
            env={"PATH": os.environ["PATH"], **variables},
            capture_output=True,
            text=True,
        )

    return config


@pytest.fixture(scope="module")
def services(compose):
    result = compose("caddy", "workers", "cluster", POSTGRES_PASSWORD=PASSWORD)
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


@pytest.fixture(scope="module")
def cluster(compose):
    result = compose("cluster", POSTGRES_PASSWORD=PASSWORD, **CLUSTER)
    assert result.returncode == 0, result.stderr
    services = yaml.safe_load(result.stdout)["services"]
    return {
        name: service
        for name, service in services.items()
        if "cluster" in service.get("profiles", ["cluster"])
    }


@pytest.mark.parametrize("variables", [{}, {"POSTGRES_PASSWORD": ""}], ids=["unset", "empty"])
def test_there_is_no_default_password(compose, variables):
    result = compose(**variables)
    assert result.returncode != 0
    assert "choose a database password" in result.stderr


def test_the_server_and_postgres_need_no_profile_and_the_rest_do(compose, services):
    assert compose(POSTGRES_PASSWORD=PASSWORD).returncode == 0
    assert {name: service.get("profiles") for name, service in services.items()} == {
        "server": None,
        "postgres": None,
        "caddy": ["caddy"],
        "worker": ["workers"],
        **{name: ["cluster"] for name in [*ROLES, "nats", "web-balancer", "telnet-balancer"]},
    }
    assert services["server"]["deploy"]["replicas"] == 1


def test_the_database_has_a_volume_and_no_published_port(services):
    assert "/var/lib/postgresql/data" in str(services["postgres"]["volumes"])
    assert "ports" not in services["postgres"]


@pytest.mark.parametrize("name", ["server", "worker", *ROLES])
def test_the_password_arrives_whole_and_outside_the_url(services, name):
    environment = services[name]["environment"]
    assert environment["GAMMOND_DATABASE_URL"] == "postgresql://gammond@postgres/gammond"
    assert environment["PGPASSWORD"] == PASSWORD
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] == PASSWORD


def test_caddy_is_the_only_trusted_proxy(services):
    trusted = ipaddress.ip_network(services["server"]["environment"]["GAMMOND_TRUSTED_PROXIES"])
    caddy = ipaddress.ip_address(services["caddy"]["networks"]["default"]["ipv4_address"])
    assert list(trusted) == [caddy]


@pytest.mark.parametrize("url", ["https://example.org", "https://example.org/"])
def test_caddy_gets_the_public_url_without_a_final_slash(services, tmp_path, url):
    caddy = tmp_path / "caddy"
    caddy.write_text('#!/bin/sh\necho "$GAMMOND_PUBLIC_URL $1"\n')
    caddy.chmod(0o755)
    command = [word.replace("$$", "$") for word in services["caddy"]["command"]]
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "GAMMOND_PUBLIC_URL": url}
    assert subprocess.check_output(command, env=environment) == b"https://example.org run\n"


def test_the_cluster_replaces_the_server_and_opens_only_its_balancers(cluster):
    assert cluster["server"]["deploy"]["replicas"] == 0
    published = {name for name, service in cluster.items() if "ports" in service}
    assert published == {"server", "web-balancer", "telnet-balancer"}
    for name in ROLES:
        assert cluster[name]["command"] == ["gammond", "serve", "--role", name.partition("-")[0]]
        assert cluster[name]["environment"] == cluster["lobby-1"]["environment"]
        assert cluster[name]["depends_on"]["nats"] == {"condition": "service_healthy"}


@pytest.mark.parametrize(
    ("balancer", "setting"),
    [("web-balancer", "TRUSTED_PROXIES"), ("telnet-balancer", "PROXY_PROTOCOL_FROM")],
)
def test_a_gateway_believes_only_its_balancers(cluster, balancer, setting):
    trusted = ipaddress.ip_network(cluster["gateway-1"]["environment"][f"GAMMOND_{setting}"])
    address = ipaddress.ip_address(cluster[balancer]["networks"]["default"]["ipv4_address"])
    assert list(trusted) == [address]


def broker_command(cluster, config):
    command = cluster["nats"]["command"]
    return [word.replace("$$", "$").replace("/etc/nats/gammond.conf", config) for word in command]


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"SINGLE_SERVER": "1"}, "SINGLE_SERVER=0"),
        ({"NATS_PASSWORD": ""}, "NATS_PASSWORD"),
        ({"NATS_PASSWORD": PASSWORD}, "letters and digits"),
    ],
)
def test_the_cluster_does_not_start_with_a_wrong_env(cluster, wrong, named):
    environment = {"PATH": os.environ["PATH"], **CLUSTER, **wrong}
    command = broker_command(cluster, "no-such-file")
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, named in result.stderr) == (1, True)


async def test_the_broker_admits_only_with_the_password_in_the_url(cluster, pytestconfig, tmp_path):
    port, config = free_port(), tmp_path / "nats.conf"
    text = (pytestconfig.rootpath / "deploy/nats.conf").read_text()
    config.write_text(text.replace("8222", "-1").replace("port: 4222", f"listen: 127.0.0.1:{port}"))
    path = f"{Path(require_program('nats-server')).parent}:{os.environ['PATH']}"
    broker = await asyncio.create_subprocess_exec(
        *broker_command(cluster, str(config)),
        env={"PATH": path, **cluster["nats"]["environment"]},
        stderr=subprocess.PIPE,
    )

    async def answer(credentials):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        await reader.readline()
        writer.write(f"CONNECT {json.dumps(credentials | {'verbose': True})}\r\n".encode())
        line = await reader.readline()
        writer.transport.abort()
        return line.split()[0]

    try:
        await broker.stderr.readuntil(b"Server is ready")
        url = urlsplit(cluster["host-1"]["environment"]["GAMMOND_NATS_URL"])
        assert await answer({"user": url.username, "pass": url.password}) == b"+OK"
        assert await answer({"user": url.username, "pass": "wrong"}) == b"-ERR"
        assert await answer({}) == b"-ERR"
    finally:
        broker.kill()
        await broker.communicate()
