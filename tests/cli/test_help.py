"""What `gammond` says about itself."""

from importlib.metadata import version

from typer.testing import CliRunner

from gammond.cli import application


def test_the_version_is_that_of_the_package():
    done = CliRunner().invoke(application(["worker"]), ["--version"])

    assert (done.exit_code, done.stdout) == (0, f"gammond {version('gammond')}\n")


def test_a_flag_with_a_few_values_lists_them():
    done = CliRunner().invoke(application(["worker"]), ["worker", "--help"])

    assert "warning" in done.stdout
