"""Catalogue files become entries, and faulty ones are refused by name."""

import pytest

from autoclaude.catalogue.loader import Catalogue, load, read_area
from autoclaude.catalogue.model import Parameter, TypeName
from autoclaude.catalogue.signatures import parse_signature, parse_type, spell
from autoclaude.errors import AutoClaudeError

INT = TypeName("int")


def catalogue(tmp_path, **files):
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(text, encoding="utf-8")
    return Catalogue(read_area(tmp_path / f"{name}.toml") for name in files)


@pytest.mark.parametrize("text", ["int", "T[,]", "str?[]", "Func<List<T[]>, (int, R?)>"])
def test_a_type_is_spelt_as_it_was_written(text):
    assert spell(parse_type(text)) == text


def test_a_tuple_keeps_its_element_names():
    assert parse_type("(int Low, int)[]") == TypeName("[]", (TypeName("()", (INT, INT), ("Low", None)),))


@pytest.mark.parametrize(
    ("text", "kind", "name", "static", "result"),
    [
        ("usize Count", "property", "Count", False, "usize"),
        ("T this[usize index]", "indexer", "this", False, "T"),
        ("new(usize capacity)", "constructor", "new", False, "int"),
        ("IEnumerable<R> Select<R>(Func<T, R> selector)", "method", "Select", False, "IEnumerable<R>"),
        ("static Self operator >>(Self a, int b)", "operator", ">>", True, "int"),
        ("static explicit long(Self value)", "explicit", "explicit", True, "long"),
    ],
)
def test_each_kind_of_member(text, kind, name, static, result):
    signature = parse_signature(text, INT)
    assert (signature.kind, signature.name, signature.static, spell(signature.result)) == (kind, name, static, result)


def test_modifiers_and_constants():
    assert parse_signature("bool F(out int n, Mode.A | Mode.B, 16 radix, params int[] rest)", INT).parameters == (
        Parameter("n", INT, "out"),
        Parameter("", TypeName("Mode"), constant=frozenset({"Mode.A", "Mode.B"})),
        Parameter("radix", INT, constant=frozenset({"16"})),
        Parameter("rest", TypeName("[]", (INT,)), "params"),
    )


def test_each_listed_owner_gets_its_own_entry(tmp_path):
    text = '[members."int | long"."static Self Abs(Self x)"]\nrust = "$x.abs()"\nexample = "Self.Abs(1);"'
    (entry,) = catalogue(tmp_path, a=text).members("long", "Abs")
    assert (entry.id, entry.result, entry.example) == ("static long.Abs(long)", TypeName("long"), "long.Abs(1);")


def test_conditional_entries_keep_their_order_and_differ_in_id(tmp_path):
    header = '[[members."T[]"."void Sort(usize from)"]]\nrust = "$this.sort()"\n'
    entries = catalogue(tmp_path, a=header + 'when = { T = ["Ord"] }\n' + header).members("[]", "Sort")
    assert [entry.id for entry in entries] == ["T[].Sort(int) when T: Ord", "T[].Sort(int)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[members", "a.toml: "),
        ('[members.int."int F("]\nrust = "1"', "a.toml: int: int F(: expected a name but found the end"),
        ('[members.int."int F()"]\nrusty = "1"', "a.toml: int: int F(): unknown key `rusty`"),
        ('[members.int."int F()"]\nnote = "1"', "`rust` is missing"),
        ('[members.int."int F(int a)"]\nrust = "$b"', "`rust` names `b`"),
        ('[members.int."static int F()"]\nrust = "$this"', "`rust` names `this`"),
        ('[members.int."int F()"]\nrust = "1"\nmutates = "this"', "`mutates` must be a list"),
        ('[type.Box]\nkind = "odd"', "a.toml: type Box: `kind` must be one of"),
    ],
)
def test_a_fault_names_its_file_and_entry(tmp_path, text, message):
    with pytest.raises(AutoClaudeError) as refusal:
        catalogue(tmp_path, a=text)
    assert message in str(refusal.value)


def test_a_member_declared_twice_names_both_files(tmp_path):
    with pytest.raises(AutoClaudeError, match=r"b\.toml: int\.F\(int\) is already in a\.toml"):
        catalogue(tmp_path, a='members.int."int F(int x)".rust = "1"', b='members.int."long F(usize y)".rust = "2"')


def test_the_built_in_catalogue_loads_once():
    assert load() is load()
    assert load().types["string"].element == TypeName("char")
    assert load().members("Console", "WriteLine")
