import pytest

pytest.register_assert_rewrite("tests.fibs.stage")

from tests.fibs.stage import Stage  # noqa: E402


@pytest.fixture
def stage(server, monkeypatch):
    return Stage(server, monkeypatch)
