"""`teach` with plain examples, further examples, whole members, and `patterns verify`."""

import pytest
from typer.testing import CliRunner

from autoclaude.cli.app import app
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.plain import with_holes
from autoclaude.workspace import Workspace
from support.porting import write_files


class Teacher:
    def __init__(self, folder):
        Workspace.initialise(folder, None, [])
        self.workspace = Workspace(folder)

    def teach(self, csharp, rust, returns=""):
        return self.workspace.learning.teach(csharp, rust, returns=returns).learned[0]

    def best(self, csharp):
        return self.workspace.porting.suggest_code(csharp).suggestions[0]

    def rust(self, csharp):
        return " ".join(self.best(csharp).rust.split())


@pytest.fixture
def teacher(tmp_path):
    teacher = Teacher(tmp_path)
    yield teacher
    teacher.workspace.close()


@pytest.mark.parametrize(
    ("csharp", "rust", "pattern", "template"),
    [
        ("Log.Info(message)", 'log::info!("{message}")', "Log.Info($x)", 'log::info!("{}", $x)'),
        ('Log.Info("hello");', 'log::info!("hello");', "Log.Info($x);", "log::info!($x)"),
        ('Log.Info($"n {userId}")', 'log::info!("n {user_id}")', "Log.Info($x)", "log::info!($x)"),
        ("Hex.Of(user.Key, a + 1)", "hex(a + 1, &user.key)", "Hex.Of($x, $y)", "hex($y, &$x)"),
        ("_name.Shout()", "self.name.to_uppercase()", "$x.Shout()", "$x.to_uppercase()"),
        ("Math.Pow(side, 2)", "side.powi(2)", "Math.Pow($x, 2)", "$x.powi(2)"),
        ('Env.Get("$HOME", Mode.Raw)', 'raw_env("$HOME")', "Env.Get($x, Mode.Raw)", "raw_env($x)"),
        ("Retry.Run(() => Go())", "retry(|| go())", "Retry.Run($x)", "retry($x)"),
        ("logger.Warn(text)", "warn(text)", "logger.Warn($x)", "warn($x)"),
        ("Json.Read<Order>(s)", "read::<Order>(s)", "Json.Read<$T>($x)", "read::<$T>($x)"),
        ("Json.Read<int>(s)", "read_i32::<i32>(s)", "Json.Read<int>($x)", "read_i32::<i32>($x)"),
        ("Clock.Now", "now()", "Clock.Now", "now()"),
        ("Vendor.Score(3)", "3", "Vendor.Score(3)", "3"),
    ],
)
def test_what_both_sides_share_becomes_a_hole(csharp, rust, pattern, template):
    found = with_holes(csharp, rust)
    assert (found.csharp, found.rust) == (pattern, template)


@pytest.mark.parametrize(
    ("csharp", "rust", "reason"),
    [
        ("Log.Info(message)", "info(text)", "uses `text`, which its C# lacks"),
        ("Log.Info(", "info()", "does not parse"),
        ("Log.Info(x)", "info(x", "does not parse"),
        ("x", "x", "alone would match all code"),
        ("", "f()", "does not parse"),
        ("Log.Info(x)", "info($y)", "which its C# lacks"),
        ("int F() => 1;", "fn f( {", "does not parse"),
    ],
)
def test_what_cannot_work_is_refused_and_not_stored(teacher, csharp, rust, reason):
    with pytest.raises(AutoClaudeError, match=reason):
        teacher.teach(csharp, rust)
    assert teacher.workspace.feedback.patterns() == []


def test_a_second_example_generalises_only_what_differs(teacher):
    first = teacher.teach("Math.Pow(x, 2)", "x.powi(2)")
    wider = teacher.teach("Math.Pow(y, 3)", "y.powi(3)")
    assert (wider.status, wider.csharp, wider.rust) == ("generalised", "Math.Pow($x, $y:int)", "$x.powi($y)")
    assert wider.replaces == [first.id]
    assert "a.powi(5) + a.powf(0.5)" in teacher.rust("double F(double a) => Math.Pow(a, 5) + Math.Pow(a, 0.5);")
    assert all(each.passed for each in teacher.workspace.learning.verify())


def test_examples_that_differ_in_other_ways_stay_apart(teacher):
    teacher.teach("Math.Pow(x, 2)", "x * x")
    assert teacher.teach("Math.Pow(x, 3)", "x * x * x").status == "new"
    assert "powf(4.0)" in teacher.rust("double F(double a) => Math.Pow(a, 4);")


def test_an_example_that_disagrees_splits_the_pattern_at_its_literal(teacher):
    general = teacher.teach("Vendor.Round(x, 2)", "round(x, 2)")
    special = teacher.teach("Vendor.Round(x, 9)", "precise(x, 9)")
    assert (special.status, special.csharp, special.refines) == ("split", "Vendor.Round($x, 9)", [general.id])
    assert "(round(a, 4), precise(a, 9))" in teacher.rust(
        "(double, double) F(double a) => (Vendor.Round(a, 4), Vendor.Round(a, 9));"
    )


@pytest.mark.parametrize(
    ("rust", "returns", "csharp", "expected"),
    [
        ("$x.to_uppercase()", "", "bool F(string s) => Vendor.Get(s).StartsWith('A');", "starts_with('A')"),
        ("get($x)", "List<int>", "int F(int a) { var all = Vendor.Get(a); return all.Count; }", "all.len()"),
        ("get($x)", "", "long F(long a) { var n = Vendor.Get(a); return n * a; }", "n * a"),
        ("get($x)", "string?", 'string F(int a) => Vendor.Get(a) ?? "none";', "unwrap_or"),
        ("crate::vendor::get($x)", "", "double F(int a) => Vendor.Get(a) * 2;", "vendor::get(a) * 2.0"),
    ],
)
def test_a_taught_call_has_a_result_type(teacher, tmp_path, rust, returns, csharp, expected):
    write_files(tmp_path, {"rust/src/vendor.rs": "pub fn get(a: i32) -> f64 { 1.5 }"})
    teacher.teach("Vendor.Get($x)", rust, returns)
    assert teacher.best(csharp).gaps == ()
    assert expected in teacher.rust(csharp)


def test_a_type_argument_carries_over_to_the_rust_and_to_the_result(teacher):
    teacher.teach("Json.Read<int>(text)", "json::from_str::<i32>(&text)")
    teacher.teach("new Pool<$T>()", "$T::pool()")
    assert "from_str::<Vec<i64>>(s).len()" in teacher.rust("int F(string s) => Json.Read<List<long>>(s).Count;")
    assert "<Vec<u8>>::pool()" in teacher.rust("void F() { var pool = new Pool<byte[]>(); }")
    assert all(each.passed for each in teacher.workspace.learning.verify())


def test_other_rust_for_a_call_keeps_its_result_type(teacher):
    teacher.teach("Vendor.Name($x)", "old($x)", "List<int>")
    teacher.teach("Vendor.Name($x)", "newer($x)")
    assert "newer(a).len()" in teacher.rust("int F(int a) => Vendor.Name(a).Count;")


def test_a_call_is_still_made_where_its_result_cannot_be_null(teacher):
    teacher.teach("Vendor.Name($x)", "name($x)", "string")
    assert "name(a);" in teacher.rust("bool F(int a) => Vendor.Name(a) != null;")


def test_text_goes_straight_into_a_macro_that_only_prints_it(teacher):
    teacher.teach("Log.Info(text)", 'log::info!("{text}")')
    assert 'info!("got {}", a)' in teacher.rust('void F(int a) { Log.Info("got " + a); }')


def test_a_question_mark_makes_the_function_fallible(teacher):
    teacher.teach("Disk.Load(path)", "load(&path)?")
    assert "-> Result<String, Exception>" in teacher.rust("string F(string p) => Disk.Load(p);")


def test_a_whole_member_is_kept_and_gives_its_patterns(teacher):
    member = "static int Risk(int amount) { return Vendor.Score(amount) + 1; }"
    rust = "fn risk(amount: i32) -> i32 { vendor::score(amount) + 1 }"
    kinds = [(each.kind, each.csharp) for each in teacher.workspace.learning.teach(member, rust).learned]
    assert kinds == [("segment", member), ("pattern", "Vendor.Score($x:int)")]
    assert (teacher.best(member).kind, teacher.rust(member)) == ("exact", rust)
    assert "vendor::score(n) * 2" in teacher.rust("int F(int n) => Vendor.Score(n) * 2;")


def test_statements_give_their_patterns(teacher):
    teacher.teach("var h = Hash.Of(data); return Hex.Encode(h);", "let h = sha::of(&data); hex::encode(h)")
    assert "hex::encode(sha::of(b))" in teacher.rust("string F(byte[] b) => Hex.Encode(Hash.Of(b));")


def test_verify_fails_while_a_newer_lesson_changes_an_example(teacher, tmp_path):
    def verify(status):
        done = CliRunner().invoke(app, ["-C", str(tmp_path), "patterns", "verify"])
        assert done.exit_code == status
        return done.stdout

    old = teacher.teach("Vendor.Round(x, 2)", "round(x, 2)")
    teacher.teach("$s:string.Shout()", "$s.to_uppercase()")
    assert "2 of 2 examples passed" in verify(0)
    [changed] = teacher.workspace.learning.teach("Vendor.Round($v, 2)", "cents($v)").changed_examples
    assert (changed.lesson, changed.expected, changed.actual) == (old.id, "round(x, 2)", "cents(x)")
    assert "now: cents(x)" in verify(1)
