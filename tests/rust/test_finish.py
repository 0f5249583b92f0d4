"""Short paths, imports, formatting and source maps."""

from pathlib import Path

import pytest

from autoclaude.rust import tree as rs
from autoclaude.rust.finish import Piece, finish, finish_fragment
from autoclaude.rust.paths import Imports
from autoclaude.rust.rustfmt import format_all
from autoclaude.rust.templates import parse_template
from support.tools import require

HOME = "crate::bank::account"


def finish_file(pieces):
    return finish([(pieces, Imports())])


def function(body, header="fn run()"):
    return rs.Function(header, parse_template(f"{{ {body} }}"))


@pytest.fixture
def without_rustfmt(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.mark.usefixtures("without_rustfmt")
@pytest.mark.parametrize(
    ("full", "short", "uses"),
    [
        ("std::rc::Rc::new(1)", "Rc::new(1)", {"std::rc::Rc"}),
        ("std::mem::swap(a, b)", "mem::swap(a, b)", {"std::mem"}),
        ("std::fmt::Display::fmt(a, f)", "fmt::Display::fmt(a, f)", {"std::fmt"}),
        ("<T as std::ops::Add>::add(a, b)", "<T as Add>::add(a, b)", {"std::ops::Add"}),
        ("a.collect::<std::vec::Vec<_>>()", "a.collect::<Vec<_>>()", set()),
        ("dotnet::round(a)", "dotnet::round(a)", {"crate::dotnet"}),
        ("dotnet::Exception::new()", "Exception::new()", {"crate::dotnet::Exception"}),
        ("dotnet::Taken::new()", "dotnet::Taken::new()", {"crate::dotnet"}),
        (f"{HOME}::open({HOME}::Taken::A, {HOME}::LIMIT)", "open(Taken::A, LIMIT)", set()),
        (f"|open| {HOME}::open()", f"|open| {HOME}::open()", set()),
        (f"{HOME}::run()", "run()", set()),
        (f"{HOME}::child::f()", "child::f()", set()),
        ("crate::a::b::f(crate::a::b::MAX)", "b::f(b::MAX)", {"crate::a::b"}),
        ("crate::f(crate::Root::A)", "crate::f(Root::A)", {"crate::Root"}),
        ("other::a::Type::f(other::g())", "Type::f(other::g())", {"other::a::Type"}),
        ("crate::a::Taken::f()", "crate::a::Taken::f()", set()),
        ("crate::a::Option::f()", "crate::a::Option::f()", set()),
        ("crate::a::Node::f(crate::b::Node::A)", "crate::a::Node::f(crate::b::Node::A)", set()),
        (f"{HOME}::Node::f(crate::b::Node::A)", "Node::f(crate::b::Node::A)", set()),
        ("crate::a::regex::f(regex::escape(a))", "crate::a::regex::f(regex::escape(a))", set()),
        ("std::str::from_utf8(std::f64::consts::PI)", "std::str::from_utf8(std::f64::consts::PI)", set()),
        ('f("std::rc::Rc", i32::MAX, Self::new())', 'f("std::rc::Rc", i32::MAX, Self::new())', set()),
        ("a.mod_floor(b)", "a.mod_floor(b)", {"num_integer::Integer"}),
        ("self.gcd(b.gcd)", "self.gcd(b.gcd)", set()),
        ("crate::a::Integer::A.lcm(b)", "Integer::A.lcm(b)", {"crate::a::Integer", "num_integer::Integer as _"}),
    ],
)
def test_paths(full, short, uses):
    [done] = finish_file([Piece(function(full), module=HOME, taken=frozenset({"Taken"}))])
    assert (done.text, done.uses) == (f"fn run() {{\n    {short}\n}}", uses)


@pytest.mark.usefixtures("without_rustfmt")
def test_the_pieces_of_a_module_share_its_names():
    first, second, elsewhere = finish_file(
        [
            Piece(function("crate::a::Node::A"), module=HOME),
            Piece(rs.Verbatim("// std::rc::Rc\nstruct Node(num_bigint::BigInt);"), module=HOME),
            Piece(function("crate::a::Node::A; dotnet::round(a)"), container="impl std::fmt::Display for A"),
        ]
    )
    assert "crate::a::Node::A" in first.text
    assert (second.text, second.crates, second.stub) == ("// std::rc::Rc\nstruct Node(BigInt);", {"num-bigint"}, None)
    # The root declares `mod dotnet`, so importing it there would be an error.
    assert (elsewhere.container, elsewhere.uses) == ("impl fmt::Display for A", {"crate::a::Node", "std::fmt"})


def test_formats_inside_the_container_and_a_bad_piece_costs_no_other(tmp_path, monkeypatch):
    require("rustfmt")
    (tmp_path / "rustfmt.toml").write_text("hard_tabs = true\n")
    monkeypatch.chdir(tmp_path)
    header = f"fn {'f' * 80}(a: i32)"
    wide = function('g("one\n  two")', header + " -> A")
    bad = [Piece(rs.Verbatim("struct  1;")), Piece(rs.Verbatim("fn  f() {"))]
    free, broken, unclosed, held = finish_file([Piece(wide), *bad, Piece(wide, "impl A")])
    assert free.text.startswith(header + " -> A {\n    g(")
    assert (broken.text, unclosed.text) == ("struct  1;", "fn  f() {")
    assert held.stub == f"fn {'f' * 80}(\n    a: i32,\n) -> A {{\n    todo!()\n}}"
    assert '"one\n  two"' in held.text


def test_origins_survive_shortening_and_formatting():
    require("rustfmt")
    long = rs.Name("é" + "x" * 60, source=rs.Source(1, 2))
    call = rs.Call(rs.Name("std::rc::Rc::new", source=rs.Source(2, 3)), (long, long), source=rs.Source(3, 4))
    arm = rs.Arm("_", None, rs.Block((), rs.Name("y", source=rs.Source(4, 5))))
    body = rs.Block((rs.Let("f", rs.Closure(("x",), call)),), rs.Match(long, (arm,), source=rs.Source(5, 6)))
    [done] = finish_file([Piece(rs.Function("fn run()", body), "impl A")])
    texts = {source.start: "".join(done.text[start:end].split()) for start, end, source in done.origins}
    name = long.text
    assert texts == {1: name, 2: "Rc::new", 3: f"Rc::new({name},{name},)", 4: "y", 5: f"match{name}{{_=>y,}}"}


def test_fragments():
    require("rustfmt")
    block = parse_template("let a = std::rc::Rc::new(1); match a { _ => { 1 } }")
    done = finish_fragment(block.statements, block.tail)
    assert (done.text, done.uses) == ("let a = Rc::new(1);\nmatch a {\n    _ => 1,\n}", {"std::rc::Rc"})
    assert finish_fragment([], rs.Name("a")).text == "a"
    assert finish_fragment([rs.Comment("// only")], None).text == "// only"
    assert finish_fragment([], None).text == ""


def test_rustups_stand_in_formats_the_first_piece_and_the_next(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(require("rustup")).parent))
    require("rustfmt")
    for name in ("first", "next"):
        assert format_all([(f"fn  {name} ( ) {{ }}", "")]) == [f"fn {name}() {{}}"]
