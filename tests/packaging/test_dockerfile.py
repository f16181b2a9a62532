"""The Dockerfile's own commands, run in a clean virtual environment instead of a container."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import venv
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.support.ports import free_port

ROOT = Path(__file__).parents[2]


def instructions(keyword):
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    return re.findall(rf"^{keyword} (.*)", text, re.MULTILINE)


def copies():
    """Each (source, destination) that the Dockerfile copies."""
    for instruction in instructions("COPY"):
        *sources, destination = instruction.split()
        yield from ((source, destination) for source in sources)


def install(folder):
    """Do the copying and the install, then delete the sources. Returns the new environment."""
    source = folder / "source"
    source.mkdir()
    for name, destination in copies():
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, source / destination)
    venv.create(folder / "venv")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GAMMOND_", "PYTHON"))}
    environment = inherited | {"PATH": f"{folder}/venv/bin{os.pathsep}{os.defpath}"}
    (command,) = (run for run in instructions("RUN") if run.startswith("pip "))
    # Installing another pip, and compiling every library to bytecode, would only slow the test.
    pip = [sys.executable, "-m", "pip", f"--python={folder}/venv"]
    arguments = [*shlex.split(command)[1:], "--no-compile"]
    subprocess.run([*pip, *arguments], cwd=source, env=environment, check=True)
    shutil.rmtree(source)
    return environment


@contextmanager
def serving(environment, folder):
    """Run the start command until it has said where to connect."""
    (command,) = instructions("CMD")
    with subprocess.Popen(
        json.loads(command), cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any(f":{environment['GAMMOND_HTTP_PORT']}" in line for line in server.stdout)
            yield
        finally:
            server.terminate()
            server.communicate()


def is_healthy(environment):
    (instruction,) = instructions("HEALTHCHECK")
    command = instruction.partition(" CMD ")[2]
    return subprocess.run(command, shell=True, env=environment).returncode == 0


def test_the_image_does_not_run_as_root():
    assert int(instructions("USER")[-1]) > 0


def test_the_build_context_holds_just_what_is_copied():
    let_in = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert set(let_in) == {source for source, _ in copies()}


@pytest.mark.timeout(600)
def test_the_installed_server_starts_in_another_folder_and_passes_its_health_check(tmp_path):
    environment = install(tmp_path)
    for instruction in instructions("ENV"):
        environment.update(pair.split("=", 1) for pair in shlex.split(instruction))
    volume, port = tmp_path / "data", free_port()
    volume.mkdir()
    in_place_of_a_container = {
        "XDG_DATA_HOME": str(volume),
        "GAMMOND_HOST": "127.0.0.1",
        "GAMMOND_TELNET_PORT": str(free_port()),
        "GAMMOND_HTTP_PORT": str(port),
    }
    assert in_place_of_a_container.keys() <= environment.keys()
    environment |= in_place_of_a_container

    assert not is_healthy(environment)
    with (
        serving(environment, volume),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client,
    ):
        assert is_healthy(environment)
        assert client.get("/readyz").status_code == 200
        assets = re.findall(r'"(/static/[^"]+\.(?:css|js)[^"]*)"', client.get("/").text)
        assert {client.get(asset).status_code for asset in assets} == {200}
    assert any(path.is_file() for path in volume.rglob("*")), "no database in the volume"
