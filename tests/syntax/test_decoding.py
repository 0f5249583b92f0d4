"""A file gives the same source however it was saved, and what is not source is refused."""

import random

import pytest

from autoclaude.syntax import limits
from autoclaude.syntax.decoding import read_text
from autoclaude.syntax.limits import RefusedSource
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse, parse_rust, parse_snippet
from autoclaude.syntax.positions import Positions

CLEAN = 'class Café\n{\n    // 5 € a cup\n    string Menu() => @"thé\ncrème";\n}\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_every_way_of_saving_gives_one_source(encoding, line_end):
    assert parse(CLEAN.replace("\n", line_end).encode(encoding)).source == CLEAN.encode()


def test_mixed_encodings_and_a_dos_ending():
    assert parse("// é\n// ".encode() + "é€".encode("cp1252") + b"\x1a").source.decode() == "// é\n// é€"


def test_an_editors_text_may_have_a_mark_and_half_a_character():
    assert parse("\ufeff// \ud83d\r\n").source.decode() == "// \ufffd\n"


@pytest.mark.parametrize("space", ["\t", "\u00a0", "\u3000", "\f", "\ufeff"])
def test_any_white_space_separates_tokens(space):
    text = "class A\n{\n #if X\n int G;\n #endif\n int F(int a) => (a) - 1;\n}\n"
    clean, odd = members(parse(text)), members(parse(text.replace(" ", space)))
    assert [(m.name, m.fingerprint) for m in odd] == [(m.name, m.fingerprint) for m in clean]


@pytest.mark.parametrize(
    "data",
    [
        b"\0" * 64,
        b"MZ\x90\0\3\0\0\0\4\0\0\0\xff\xff\0\0",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        random.Random(1).randbytes(4000),
    ],
    ids=["zeros", "program", "image", "noise"],
)
def test_binary_is_refused(data):
    with pytest.raises(RefusedSource, match="binary"):
        parse(data)


def test_a_control_character_in_a_literal_is_still_text():
    assert not parse(b'class A { string Bell = "\x07"; }').errors


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "Huge.cs").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(RefusedSource, match="8 MiB"):
        read_text(tmp_path / "Huge.cs")


@pytest.mark.parametrize(
    "expression", ["(" * 300 + "1" + ")" * 300, '$"{' * 300, "1" + " + 1" * 3000, "!" * 3000 + "a"], ids=range(4)
)
def test_deep_nesting_is_refused_with_its_line(expression):
    with pytest.raises(RefusedSource, match="too deeply at line 2: the limit is"):
        parse(f"class A {{\n int x = {expression}; }}")


def test_text_that_the_parser_cannot_finish_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "parsing_seconds", lambda size: 0.1)
    with pytest.raises(RefusedSource, match="too ambiguous"):
        parse("class A { bool b = " + "a < " * 20_000 + "a; }")


def test_many_unclosed_strings_are_only_syntax_errors():
    assert parse('$"{a\n' * 150).errors


def test_nesting_within_the_limits_is_read():
    assert not parse_snippet("(" * 190 + "1" + " + 1" * 1500 + ")" * 190).parsed.errors


def test_rust_is_decoded_the_same_way():
    parsed = parse_rust("// é\r\nfn main() {}\r\n".encode("utf-8-sig"))
    assert [parsed.text(node) for node in parsed.root.children] == ["// é", "fn main() {}"]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_positions_round_trip(encoding, column):
    source = "\u2028\né😀 x\n".encode()
    positions = Positions(source)
    assert positions.position(source.index(b"x"), encoding) == (1, column)
    assert positions.offset(1, column, encoding) == source.index(b"x")


def test_positions_out_of_range_are_clamped():
    positions = Positions("a😀\nb".encode())
    assert [positions.offset(*at) for at in [(0, 2), (0, 99), (1, 99), (9, 0), (-1, -1)]] == [1, 5, 7, 7, 0]
