"""Changing a user's files."""

import random

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.port.files import Change, normalised, write


def test_a_file_keeps_its_mark_and_each_line_its_ending(tmp_path):
    path = tmp_path / "a.rs"
    before = "\ufeffone\r\ntwo\nthree\r\n"
    path.write_bytes(before.encode())
    write([Change(path, before, "zero\none\ntwo\nnew\nthree\n")])
    assert path.read_bytes().decode() == "\ufeffzero\r\none\r\ntwo\nnew\r\nthree\r\n"


def test_applying_a_change_gives_its_text():
    chance = random.Random(2)
    for _ in range(500):
        before = "".join(chance.choices(["a", "b\f", "\n", "\r\n", "\u2028"], k=chance.randint(0, 12)))
        after = "".join(chance.choices(["a", "b\f", "\n", "\n"], k=chance.randint(0, 12)))
        assert normalised(Change(None, before, after).applied()) == after


def test_nothing_is_written_if_one_file_changed_meanwhile(tmp_path):
    (tmp_path / "b.rs").write_text("mine")
    with pytest.raises(AutoClaudeError, match="changed during"):
        write([Change(tmp_path / "a.rs", None, "a"), Change(tmp_path / "b.rs", None, "b")])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"b.rs": "mine"}
