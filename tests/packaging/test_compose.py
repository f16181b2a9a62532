"""The compose file, as docker-compose reads it. No container is started."""

import ipaddress
import os
import shutil
import subprocess

import pytest
import yaml

from tests.support.programs import require_program

PASSWORD = "p@ss/w:rd?#%41 &"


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
    result = compose("caddy", "workers", POSTGRES_PASSWORD=PASSWORD)
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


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
    }


def test_the_database_has_a_volume_and_no_published_port(services):
    assert "/var/lib/postgresql/data" in str(services["postgres"]["volumes"])
    assert "ports" not in services["postgres"]


@pytest.mark.parametrize("name", ["server", "worker"])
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
