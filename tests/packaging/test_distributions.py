import subprocess
import sys
import zipfile


def files_under(folder, prefix):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {f"{prefix}/{f.relative_to(folder)}" for f in files if "__pycache__" not in f.parts}


def test_the_sdist_builds_a_wheel_with_every_file_of_the_server(pytestconfig, tmp_path):
    root = pytestconfig.rootpath
    # With neither --sdist nor --wheel, the wheel is built from the sdist.
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, root]
    subprocess.run(build, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    package = files_under(root / "server/gammond", "gammond")
    assert packed == package | files_under(root / "migrations", "gammond/store/migrations")
    assert "gammond/store/migrations/env.py" in packed
