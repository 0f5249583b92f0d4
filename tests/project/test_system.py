"""What differs on Windows."""

import os
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from autoclaude.system import find_program, sqlite_uri


def test_a_program_in_the_current_folder_is_never_found(tmp_path, monkeypatch):
    program = tmp_path / ("rustfmt.exe" if os.name == "nt" else "rustfmt")
    program.touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join([".", ""]))
    assert find_program("rustfmt") is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert program.samefile(find_program("rustfmt"))


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PurePosixPath("/a b/m?.db"), "file:///a%20b/m%3F.db?mode=ro"),
        (PureWindowsPath("C:/port/m.db"), "file:///C:/port/m.db?mode=ro"),
        (PureWindowsPath("//server/share/m.db"), "file:////server/share/m.db?mode=ro"),
    ],
)
def test_a_uri_for_sqlite_has_no_host(path, uri):
    assert sqlite_uri(SimpleNamespace(absolute=lambda: path), "mode=ro") == uri
