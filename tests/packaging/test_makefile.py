import subprocess

from tests.support.programs import require_program


def test_an_unusable_python_gets_a_clear_message_and_no_environment(pytestconfig, tmp_path):
    venv = tmp_path / "venv"
    command = [require_program("make"), "run", "PYTHON=false", f"VENV={venv}"]
    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert result.returncode != 0
    assert "gammond needs Python 3.11 or newer" in result.stderr
    assert not venv.exists()
