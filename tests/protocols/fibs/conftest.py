import pytest

pytest.register_assert_rewrite("tests.protocols.fibs.stage")

from tests.protocols.fibs.stage import Stage  # noqa: E402


@pytest.fixture
def stage(server, monkeypatch):
    return Stage(server, monkeypatch)
