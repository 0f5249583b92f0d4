"""Each rewrite of `tidy`, a case where it must not fire, and rustc's and clippy's word on the result."""

import subprocess
from pathlib import Path

import pytest

from autoclaude.rust import tree as rs
from autoclaude.rust.printer import show
from autoclaude.rust.templates import parse_template
from autoclaude.rust.tidy import tidy, tidy_block
from autoclaude.rust.walk import walk
from support.tools import require


def body(text):
    return parse_template(f"{{ {text}\n}}")


def tidied(text):
    return show(tidy(rs.Function("fn f()", body(text))).body)


REWRITTEN = {
    "exits": [
        ("g(); return a;", "g(); a"),
        (
            "if c { return 1; } else if d { g(); return 2; } else { panic!(); }",
            "if c { 1 } else if d { g(); 2 } else { panic!(); }",
        ),
        ("match a { 1 => return b, _ => { return c; } }", "match a { 1 => b, _ => { c } }"),
        ("g(|x| { return x + 1; }); return;", "g(|x| x + 1);"),
        ("for x in a { if x { g(); continue; } else { h(); } }", "for x in a { if x { g(); } else { h(); } }"),
        ("return a; // why\n", "// why\n a"),
        ("g(async { return 1; })", "g(async { 1 })"),
        ("let a = 'b: { g(); break 'b 1; }; h(a)", "let a = { g(); 1 }; h(a)"),
        ("if c { return 1; } else { return 2; } g(); Ok(())", "if c { 1 } else { 2 }"),
        ("loop { g(); } unreachable!()", "loop { g(); };"),
        ("return g(); fn g() {}", "fn g() {} g()"),
    ],
    "lets": [
        ("let x = g(); return x;", "g()"),
        ("let x: i32; h(); x = g(); h(x);", "h(); let x: i32 = g(); h(x);"),
        (
            "let x; if c { g(); x = 1; } else if d { x = 2; } else { return; } h(x);",
            "let x = if c { g(); 1 } else if d { 2 } else { return; }; h(x);",
        ),
        ("let x; match a { 1 => x = 1, _ => x = 2 } h(x);", "let x = match a { 1 => 1, _ => 2 }; h(x);"),
    ],
    "blocks": [
        ("{ g(); { h(); } } k();", "g(); h(); k();"),
        ("{ let i = 0; g(i); } { let i = 1; g(i); } k();", "let i = 0; g(i); let i = 1; g(i); k();"),
        ("{ let t = g(); a.borrow_mut().b = t; } k();", "let t = g(); a.borrow_mut().b = t; k();"),
        ("g({ let t = a + 1; t });", "g(a + 1);"),
    ],
    "branches": [
        ("if a || b { if let Some(x) = c { g(x); } }", "if (a || b) && let Some(x) = c { g(x); }"),
        ("if a { return false; } else { return true; }", "!a"),
        ("if a { b.c = true; } else { b.c = false; }", "b.c = a;"),
        ("g(if a.borrow().b { true } else { false })", "g({ a.borrow().b })"),
        ("if a == b {} else { g(); } if a { g(); } else {}", "if a != b { g(); } if a { g(); }"),
        ("match a { Some(x) => g(x), None => {} } k();", "if let Some(x) = a { g(x); } k();"),
        ("match a { 1 | 2 => { g(); } _ => () } k();", "if matches!(a, 1 | 2) { g(); } k();"),
        ("match a { 1 => true, 2 => true, _ => false }", "matches!(a, 1 | 2)"),
        ("match a { Some(x) if x > 1 => false, _ => true }", "!matches!(a, Some(x) if x > 1)"),
        ("if let Some(x) = &a { g(); }", "if a.is_some() { g(); }"),
    ],
    "conditions": [
        ("(!!a, !(a == b), !a.is_some(), !(a < 1), !(!a && !b))", "(a, a != b, a.is_none(), a >= 1, a || b)"),
        ("(a == true, false == a, a != true)", "(a, !a, !a)"),
        ("(a.len() == 0, a.len() as i32 > 0, 1 <= a.len())", "(a.is_empty(), !a.is_empty(), !a.is_empty())"),
        ("c && x >= -1 && x <= 9 && d", "c && (-1..=9).contains(&x) && d"),
        ("(x < 1 || x >= 9, 0.5 <= x && x < 1.0)", "(!(1..9).contains(&x), (0.5..1.0).contains(&x))"),
        ("c >= '0' && c <= '9'", "c.is_ascii_digit()"),
    ],
    "operators": [
        ("a = a + 1; g(*&a, (*a).b, (&a)[0], (&mut a).push(1));", "a += 1; g(a, a.b, a[0], a.push(1));"),
        ("g(|x| Some(x), || Vec::new(), |x: i32| crate::h(x))", "g(Some, Vec::new, crate::h)"),
        ('a.push_str("\\n"); a.push_str("\'");', "a.push('\\n'); a.push_str(\"'\");"),
    ],
    "formats": [
        ('println!("{} {:>4} {} {{}}", a, b, c.d);', 'println!("{a} {b:>4} {} {{}}", c.d);'),
        ('println!("<{}>", &format!("{}-{}", a.b, c));', 'println!("<{}-{c}>", a.b);'),
        ('println!("{}{}{}", "{\\u{e9}", \'"\', a.to_string());', 'println!("{{\\u{e9}\\"{a}");'),
        ('println!(""); print!("a\\n"); print!("\\n");', 'println!(); println!("a"); println!();'),
        ('(format!("a{{"), format!("{}", a), format!(""))', '("a{".to_string(), a.to_string(), String::new())'),
    ],
    "loops": [
        ("'a: loop { if !c { break 'a; } g(); }", "while c { g(); };"),
        ("loop { let Some(x) = a.pop() else { break }; g(x); }", "while let Some(x) = a.pop() { g(x); }"),
        ("loop { if let Some(x) = a.pop() { g(x); } else { break; } }", "while let Some(x) = a.pop() { g(x); }"),
        ("while true { g(); }", "loop { g(); }"),
    ],
    "unused": [
        (
            "for (i, x) in a { g(x); } let mut b = g(|y: i32, &z| 1);",
            "for (_, x) in a { g(x); } let _b = g(|_: i32, _| 1);",
        ),
        ("let a = 1; let a = 2; g(a);", "let _a = 1; let a = 2; g(a);"),
        (
            "match a { S { b, c: d, ref e } => g(), n @ 1..=2 => g(), [x, r @ ..] => g(x) }",
            "match a { S { b: _, c: _, e: _ } => g(), 1..=2 => g(), [x, ..] => g(x) }",
        ),
    ],
}

KEPT = [
    "if c { return 1; } 2",
    "match a { 1 => b.pop(), _ => return };",
    "for x in a { for y in x { if y { continue; } g(); } }",
    "'a: for x in a { for y in x { g(y); continue 'a; } }",
    "'a: for x in a { 'b: { if x { break 'b; } if c { continue 'a; } g(); } h(); }",
    'todo!("a"); g();',
    'return; todo!("a");',
    "loop { if c { g(); break; } } g();",
    "let x: Box<dyn A> = g(); x",
    "let x; if c { x = 1; g(x); } else { x = 2; } h(x);",
    "let x; if c { let x; g(|| x); x = 1; } else { x = 2; } h(x);",
    "{ let a = 1; g(a); } h(a);",
    "{ let a = b.borrow(); g(&a); } h();",
    "{ let a = &mut *b.borrow_mut(); g(a); } h();",
    "{ let mut a = b.items(); a.next(); } b.clear();",
    "a.borrow_mut().b = { a.borrow().c };",
    "{ a }.bump();",
    "if a { // why\n if b { g(); } }",
    "if a { if b { g(); } else { h(); } }",
    "(!(a < b), !(a < 1.0), x < 0.0 || x > 1.0, x >= 1 && y <= 2, g() >= 1 && g() <= 2, x >= 9 && x <= 1)",
    "(self.len() == 0, a.len() == 1, a.len() as u8 == 0, a.iter().len() == 0)",
    "a = a + b; a = 1 - a; g(&*a, (*a).clone(), (&a).into_iter(), |x| h(x), Ok(g()?));",
    'println!("{} {}", r#type, a::B); println!("{1} {0}", a, b); println!("{:.*}", a, b); log!("{}", a);',
    'println!("{} {}", format!("-{a}"), a.bump()); println!("{:4}", format!("-{a}")); print!("a\\\\n");',
    "loop { let Some(x) = a.borrow_mut().pop() else { break }; g(x); }",
    "loop { if a < b { break; } g(); }",
    'let a = 1; let w = 2; println!("{a:w$}");',
    'let a = 1; todo!("a + 1")',
    "let a = 1; g(_a, S { b });",
]


def normal(text):
    return show(body(text))


@pytest.mark.parametrize(("before", "after"), [case for cases in REWRITTEN.values() for case in cases])
def test_rewrites(before, after):
    assert tidied(before) == normal(after)
    assert tidied(after) == normal(after)


@pytest.mark.parametrize("text", KEPT)
def test_leaves_alone(text):
    assert tidied(text) == normal(text)


def test_unused_parameters():
    header = (
        "/// fn (a: b)\nfn f<F: Fn(i32) -> i32>(&self, mut a: HashMap<K, V>, r#type: F, b: fn(c: i32), d: u8, _d: u8)"
    )
    assert tidy(rs.Function(header, body("b"))).header == header.replace("mut a", "_a").replace("r#type", "_type")
    assert tidy(rs.Function(header, None)).header == header


def test_a_fragment_keeps_its_returns_and_variables():
    assert show(tidy_block(body("let a = !!b; for i in c { g(); } return 1;"))) == normal(
        "let a = b; for _ in c { g(); } return 1;"
    )


def test_marks_survive():
    first, second, third = (rs.Source(n, n + 1) for n in range(3))
    test = rs.Unary("!", rs.Binary(rs.Name("a", source=first), "==", rs.Name("b")), source=second)
    result = tidy(rs.Function("fn f()", rs.Block((rs.Jump("return", test),)), source=third))
    assert [node.source for node in walk(result) if node.source] == [third, second, first]


def test_a_program_behaves_the_same_and_satisfies_clippy(tmp_path):
    functions = body(Path(__file__).with_name("untidy.rs").read_text(encoding="utf-8")).statements
    outputs = []
    for name, items, lints in (("before", functions, "-Awarnings"), ("after", map(tidy, functions), "-Dwarnings")):
        (tmp_path / f"{name}.rs").write_text("\n".join(map(show, items)), encoding="utf-8")
        command = [require("clippy-driver"), "--edition=2024", lints, f"{name}.rs"]
        built = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert built.returncode == 0, built.stderr
        outputs.append(subprocess.check_output([tmp_path / name]))
    assert outputs[0] == outputs[1]
    assert outputs[0].count(b"\n") > 20
