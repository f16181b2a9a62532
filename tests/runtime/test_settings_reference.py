import runpy

from gammond.runtime.settings import Settings


def test_the_reference_is_current(pytestconfig):
    docs = pytestconfig.rootpath / "docs"
    generated = runpy.run_path(str(docs / "generate_settings.py"))["reference"]()
    assert (docs / "settings.md").read_text() == generated, "run python docs/generate_settings.py"


def test_every_setting_is_described():
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []
