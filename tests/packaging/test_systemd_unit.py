import subprocess
import sys

from tests.support.programs import require_program


def test_systemd_has_no_complaint_about_the_unit(pytestconfig, tmp_path):
    # systemd checks that the program exists, so the unit is pointed at this installation.
    text = (pytestconfig.rootpath / "deploy/gammond.service").read_text()
    unit = tmp_path / "gammond.service"
    unit.write_text(text.replace("/opt/gammond", sys.prefix))
    command = [require_program("systemd-analyze"), "verify", unit]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert unit.name not in result.stderr
