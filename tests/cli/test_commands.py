"""The command line, run as a program."""

import codecs
import json

import pytest

from support.porting import ACCOUNT, bank, cargo, csproj, run, run_json, snapshot, write_files
from support.tools import require

HELLO = 'class Program\n{\n    static void Main()\n    {\n        System.Console.WriteLine("hi");\n    }\n}\n'


def test_one_file_becomes_one_main_rs_and_no_workspace(tmp_path):
    write_files(tmp_path, {"Program.cs": HELLO, "Rival.cs": HELLO.replace("hi", "no")})
    result = run_json(tmp_path, "convert", "Program.cs", "--out", "out")
    assert (result["members"], result["complete"], result["gaps"]) == (2, 2, [])
    assert sorted(snapshot(tmp_path)) == ["Program.cs", "Rival.cs", "out/Cargo.toml", "out/src/main.rs"]
    assert cargo(require("cargo"), tmp_path / "out", "run", "--quiet") == "hi\n"


def test_projects_become_a_formatted_workspace_with_one_dotnet_module(tmp_path):
    text = "namespace Low;\npublic static class Text { public static string Of(double x) => x.ToString(); }"
    program = 'System.Console.WriteLine(Low.Text.Of(1e21) + " " + 1e22);'
    files = {
        "Low/Low.csproj": csproj(),
        "Low/Type/Café Text.cs": text,
        "Low/Type.cs": "namespace Low;\npublic static class Empty { }",
        "Mid/Mid.csproj": csproj("Low"),
        "App/App.csproj": csproj("Mid"),
        "App/Program.cs": program,
    }
    assert run_json(write_files(tmp_path, files), "convert")["gaps"] == []
    assert [path for path in snapshot(tmp_path / "rust") if "dotnet" in path] == ["low/src/dotnet.rs"]
    assert cargo(require("cargo"), tmp_path / "rust", "run", "--quiet") == "1E+21 1E+22\n"
    cargo(require("cargo"), tmp_path / "rust", "fmt", "--check")


def test_a_file_converts_alike_however_it_was_saved(tmp_path):
    text = ACCOUNT.replace("    public int Fee", "    // café\n    public int Fee")
    ways = [text.encode(), codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(), text.encode("utf-16")]
    results = []
    for number, saved in enumerate([*ways, text.replace("    ", "\t").encode("cp1252")]):
        folder = write_files(tmp_path / str(number) / "bank", {"Account.cs": saved})
        results.append((run_json(folder, "convert"), snapshot(folder / "rust")))
    assert all(result == results[0] for result in results)


def test_people_get_tables(tmp_path):
    assert "Rust: rust" in run(bank(tmp_path), "init").stdout
    converted = run(tmp_path / "Bank", "convert", "..\\Bank\\Account.cs").stdout
    assert "Converted 4 members, 3 without gaps." in converted
    assert "Bank/Account.cs:9" in converted
    table = run(tmp_path, "status", "--members").stdout
    assert "3/4 (75%)" in table
    assert "rust/src/account.rs:9 Account::total" in table
    assert run(tmp_path, "suggest", "Bank/Account.cs:5").stdout.startswith("// translation, score 0.90")


def test_reading_creates_nothing(tmp_path):
    before = snapshot(bank(tmp_path))
    [module] = run_json(tmp_path, "status")["modules"]
    assert (module["name"], module["status"], module["members_total"]) == ("Bank", "pending", 4)
    assert run_json(tmp_path, "suggest", "--code", "1 + 2")["suggestions"][0]["rust"].strip() == "1 + 2"
    assert len(run_json(tmp_path, "types", "list")["types"]) == 10
    assert run_json(tmp_path, "conventions", "list") == {"conventions": {}}
    assert snapshot(tmp_path) == before


def test_teaching_changes_the_very_next_suggestion(tmp_path):
    lesson = run_json(bank(tmp_path), "teach", "--csharp", "Vendor.Score($x)", "--rust", "vendor::score($x)")["id"]
    [best] = run_json(tmp_path, "suggest", "Bank/Account.cs:9")["suggestions"]
    assert ("vendor::score(amount)" in best["rust"], best["gaps"]) == (True, [])
    assert lesson in best["patterns"]
    assert lesson in best["explanation"]


def test_a_type_mapping_applies_until_it_is_forgotten(tmp_path):
    write_files(tmp_path, {"Till.cs": "class Till\n{\n    public Money Same(Money m) => m;\n}\n"})
    run(tmp_path, "types", "set", "Money", "Cents", "--import", "money::Cents")
    best = run_json(tmp_path, "suggest", "Till.cs:3")["suggestions"][0]
    assert ("Cents" in best["rust"], best["imports"]) == (True, ["money::Cents"])
    assert "money::Cents" in run(tmp_path, "types", "list").stdout
    run(tmp_path, "types", "forget", "Money")
    assert "Cents" not in run(tmp_path, "suggest", "Till.cs:3").stdout


def test_conventions_are_set_and_unset(tmp_path):
    run(tmp_path, "conventions", "set", 'types."Bank.Account".ownership', "shared")
    run(bank(tmp_path), "conventions", "set", "overflow", "wrap")
    assert "wrap" in run(tmp_path, "conventions", "list").stdout
    assert "wrapping_add" in run(tmp_path, "suggest", "Bank/Account.cs:7").stdout
    run(tmp_path, "conventions", "unset", "overflow")
    assert "wrapping_add" not in run(tmp_path, "suggest", "Bank/Account.cs:7").stdout
    assert run_json(tmp_path, "conventions", "list") == {"conventions": {'types."Bank.Account".ownership': "shared"}}


def test_slips_in_the_conventions_file_are_named_and_can_be_corrected(tmp_path):
    run(bank(tmp_path), "init")
    write_files(tmp_path, {".autoclaude/conventions.toml": 'overflow = "warp"\neror_type = "Fault"\n'})
    assert "plain or wrap" in run(tmp_path, "convert", status=1).stderr
    run(tmp_path, "conventions", "set", "overflow", "wrap")
    assert "eror_type is not a convention" in run(tmp_path, "convert").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        (["convert", "Missing.cs"], 1, "Missing.cs does not exist"),
        (["convert", "Logo.cs"], 1, "binary file"),
        (["convert", "Bank", "--out", "Logo.cs"], 1, "Cannot write"),
        (["suggest", "Bank/Account.cs:99"], 1, "Its last line is 10"),
        (["suggest", "Bank/Bank.csproj"], 1, "not a C# file"),
        (["teach", "--csharp", "F($x)", "--rust", "f($y)"], 1, "$y"),
        (["types", "set", "int x", "i32"], 1, "not a C# type"),
        (["types", "set", "int", "i32; fn f() {}"], 1, "not a Rust type"),
        (["types", "forget", "int"], 1, "not mapped"),
        (["conventions", "unset", "nothing"], 1, "not set"),
        (["conventions", "set", "overflow", "[bold]wrap"], 1, "plain or wrap, not '[bold]wrap'"),
        (["conventions", "set", "overflows", "wrap"], 1, "not a convention"),
        (["conventions", "set", "types.Bank.Account.ownership", "shared"], 1, "Quote a name that has dots"),
        (["conventions", "set", "members.Fee.result", "u32 u32"], 1, "must be a Rust type"),
        (["suggest"], 2, "either a file or --code"),
        (["suggest", "Bank/Account.cs:7-5"], 2, "may not come after"),
        (["convert", "--nonsense"], 2, "--nonsense"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(tmp_path, arguments, status, reason):
    before = snapshot(write_files(bank(tmp_path), {"Logo.cs": bytes(range(256)) * 8}))
    done = run(tmp_path, *arguments, "--json", status=status)
    assert reason in done.stderr
    assert status == 2 or reason in json.loads(done.stdout)["error"]
    assert snapshot(tmp_path) == before


def test_the_version_is_printed(tmp_path):
    assert run(tmp_path, "--version").stdout.startswith("autoclaude 0.")
