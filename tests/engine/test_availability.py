import subprocess
import sys

import pytest

from gammond.engine import availability

reason = availability.unavailable_reason.__wrapped__


@pytest.fixture
def machine(monkeypatch):
    def pretend(name, features, installed=True):
        monkeypatch.setattr(availability.platform, "machine", lambda: name)
        monkeypatch.setattr(availability, "_processor_features", lambda: set(features.split()))
        monkeypatch.setattr(availability, "find_spec", lambda _: installed or None)

    return pretend


@pytest.mark.parametrize(
    ("features", "named"), [("sse2 avx", "AVX2 and FMA,"), ("avx fma", "AVX2,"), ("avx2", "FMA,")]
)
def test_an_old_processor_is_told_what_it_lacks(machine, features, named):
    machine("x86_64", features)
    assert f"lacks {named}" in reason()


def test_a_platform_without_a_wheel_is_named(machine):
    machine("aarch64", "", installed=False)
    assert "not installed" in reason()
    assert "aarch64" in reason()


@pytest.mark.parametrize(("name", "features"), [("x86_64", "avx2 fma"), ("arm64", "")])
def test_a_fit_machine_has_no_objection(machine, name, features):
    machine(name, features)
    assert reason() is None


def test_the_server_process_never_loads_the_engine():
    script = (
        "import sys, gammond.engine.analysis, gammond.bots.strategy\n"
        "from gammond.engine.availability import unavailable_reason\n"
        "unavailable_reason()\n"
        "print(sorted({'bgsage', 'bgbot_cpp', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
