"""Writing over a file that Windows will not let go of at once."""

from pathlib import Path

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.project import files


@pytest.fixture
def held(monkeypatch, tmp_path):
    """A file whose replacement is refused as often as the test says."""
    replace, refusals = Path.replace, []

    def refusing(self, target):
        if refusals:
            raise refusals.pop()
        return replace(self, target)

    def hold(times):
        refusals.extend([PermissionError(13, "Access is denied")] * times)
        (tmp_path / "lib.rs").write_text("old")
        return tmp_path / "lib.rs"

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr("autoclaude.system._WAITS", (0, 0))
    return hold


def test_a_file_that_is_open_for_a_moment_is_replaced(held):
    file = held(2)
    files.write_atomically(file, "new")
    assert file.read_text() == "new"


def test_a_file_that_stays_open_is_left_whole(held):
    file = held(3)
    with pytest.raises(AutoClaudeError, match="Access is denied"):
        files.write_atomically(file, "new")
    assert [each.read_text() for each in file.parent.iterdir()] == ["old"]
