"""Literals and identifiers."""

import subprocess

import pytest

from autoclaude.rust.identifiers import escape, pascal, screaming, snake
from autoclaude.rust.literals import char_literal, format_text, string_literal
from support.tools import require


@pytest.mark.parametrize(
    ("name", "as_snake", "as_pascal"),
    [
        ("GetValue", "get_value", "GetValue"),
        ("XMLHttpRequest", "xml_http_request", "XmlHttpRequest"),
        ("ToInt32", "to_int32", "ToInt32"),
        ("Utf8String", "utf8_string", "Utf8String"),
        ("SHA256Hash", "sha256_hash", "Sha256Hash"),
        ("Vector3D", "vector3d", "Vector3d"),
        ("GetIDsFor", "get_ids_for", "GetIdsFor"),
        ("HTTPAssert", "http_assert", "HttpAssert"),
        ("ReadAsUInt", "read_as_u_int", "ReadAsUInt"),
        ("IShape", "i_shape", "IShape"),
        ("IIsValid", "i_is_valid", "IIsValid"),
        ("MAX_VALUE", "max_value", "MaxValue"),
        ("PUSH_0", "push_0", "Push0"),
        ("V1_2", "v1_2", "V1_2"),
        ("userID", "user_id", "UserId"),
        ("x", "x", "X"),
        ("@class", "class", "Class"),
        ("_count", "count", "Count"),
        ("m_count", "count", "Count"),
        ("s_Cache", "cache", "Cache"),
        ("m_1", "m_1", "M1"),
        ("_1st", "_1st", "_1st"),
        ("_", "_", "_"),
        ("GrößeÄnderung", "größe_änderung", "GrößeÄnderung"),
        ("名前", "名前", "名前"),
        ("a\u200db\\u0043d", "ab_cd", "AbCd"),
    ],
)
def test_cases(name, as_snake, as_pascal):
    assert (snake(name), pascal(name), screaming(name)) == (as_snake, as_pascal, as_snake.upper())


def test_keywords():
    names = ["type", "gen", "self", "Self", "crate", "super", "union", "value"]
    assert list(map(escape, names)) == ["r#type", "r#gen", "self_", "Self_", "crate_", "super_", "union", "value"]


def test_literals_stay_readable():
    assert string_literal("é'\"\\\n\x001") == '"é\'\\"\\\\\\n\\x001"'
    assert string_literal("\ud83d\ude00 \ud83d") == '"😀 \\u{10d83d}"'
    assert [char_literal(code) for code in (39, 34, 0xDC00)] == ["'\\''", "'\"'", "'\\u{10dc00}'"]
    assert format_text("{a}\u200b") == "{{a}}\\u{200b}"


def test_rustc_reads_back_every_kind_of_character(tmp_path):
    codes = [*range(0x400), *range(0x2000, 0x2070), 0xFEFF, 0xFFFF, 0x1F600, 0x10FFFF]
    text = "".join(map(chr, codes))
    (tmp_path / "main.rs").write_text(
        f"""fn main() {{
            print!("{format_text(text)}");
            print!("{{}}", {string_literal(text)});
            print!("{{}}", String::from_iter([{", ".join(map(char_literal, codes))}]));
        }}""",
        encoding="utf-8",
    )
    subprocess.run([require("rustc"), "--edition=2024", "-Dwarnings", "main.rs"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "main"]).decode() == text * 3
