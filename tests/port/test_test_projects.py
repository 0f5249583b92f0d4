"""A library and its test project become crates in which `cargo test` runs the same tests."""

import re
from contextlib import closing

import pytest

from autoclaude.workspace import Workspace
from support.porting import accept, cargo, csproj, run, run_json, snapshot, write_files
from support.tools import require

LIBRARY = """\
[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Tally.Tests")]

namespace Tally;

internal static class Totals
{
    internal static int Sum(string[] lines)
    {
        int total = 0;
        foreach (var line in lines) total += int.Parse(line);
        return total;
    }

    internal static int Twice(int n) => n * 2;
}
"""
TESTS = """\
using System.IO;
using {namespace};

namespace Tally.Tests;

{fixture}
public class TotalsTests
{{
    [{single}]
    public void SumsTheFile() => {equal}(42, Totals.Sum(File.ReadAllLines("Data/amounts.txt")));

    {several}
    [{case}(1, 2)]
    [{case}(4, 8)]
    public void Doubles(int n, int twice) => {equal}(twice, Totals.Twice(n));

    private static int Helper() => 1;
}}
"""
KEYS = ("namespace", "fixture", "single", "several", "case", "equal")
FRAMEWORKS = {
    "xunit": ("Xunit", "", "Fact", "[Theory]", "InlineData", "Assert.Equal"),
    "NUnit": ("NUnit.Framework", "[TestFixture]", "Test", "", "TestCase", "Assert.AreEqual"),
    "MSTest": (
        "Microsoft.VisualStudio.TestTools.UnitTesting",
        "[TestClass]",
        "TestMethod",
        "[TestMethod]",
        "DataRow",
        "Assert.AreEqual",
    ),
}
COPIED = '<None Update="Data\\**"><CopyToOutputDirectory>PreserveNewest</CopyToOutputDirectory></None>'
SUMS, DOUBLES = "Tally.Tests.TotalsTests.SumsTheFile()", "Tally.Tests.TotalsTests.Doubles(int, int)"
BINARY = bytes(range(256))


def solution(folder, framework="xunit", items=COPIED):
    items = f'<PackageReference Include="{framework}" />{items}</ItemGroup>'
    projects = '<Project Path="Tally/Tally.csproj" /><Project Path="Tally.Tests/Tally.Tests.csproj" />'
    files = {
        "Tally.slnx": f"<Solution>{projects}</Solution>",
        "Tally/Tally.csproj": csproj(),
        "Tally/Totals.cs": LIBRARY,
        "Tally.Tests/Tally.Tests.csproj": csproj("Tally").replace("</ItemGroup>", items),
        "Tally.Tests/TotalsTests.cs": TESTS.format(**dict(zip(KEYS, FRAMEWORKS[framework], strict=True))),
        "Tally.Tests/Data/amounts.txt": "40\r\n2\r\n",
        "Tally.Tests/Data/deep/logo.bin": BINARY,
        "common/rates.csv": "1,2",
    }
    Workspace.initialise(write_files(folder, files), None, [])
    return folder


def data_in(folder):
    files = snapshot(folder / "rust/tally_tests")
    return {name: data for name, data in files.items() if not name.startswith(("src/", "Cargo."))}


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_the_tests_pass_and_are_known_by_their_csharp_names(tmp_path, framework):
    assert run_json(solution(tmp_path, framework), "convert")["gaps"] == []
    passed = re.findall(r"^test (\S+) \.\.\. ok$", cargo(require("cargo"), tmp_path / "rust", "test"), re.MULTILINE)

    status = run_json(tmp_path, "status", "--members")
    tests = {member["name"]: member["rust_tests"] for member in status["members"] if member["is_test"]}
    assert [module["tests_total"] for module in status["modules"]] == [0, 2]
    assert {name: len(cases) for name, cases in tests.items()} == {SUMS: 1, DOUBLES: 2}
    assert sorted(passed) == sorted([*tests[SUMS], *tests[DOUBLES]])
    assert re.search(rf"{re.escape(SUMS)}.*{tests[SUMS][0]}", run(tmp_path, "status", "--members").stdout)


def test_accepting_one_test_brings_the_data(tmp_path):
    with closing(Workspace(solution(tmp_path))) as workspace:
        accept(workspace, tmp_path / "Tally.Tests/TotalsTests.cs", SUMS)
    assert data_in(tmp_path) == {"Data/amounts.txt": b"40\r\n2\r\n", "Data/deep/logo.bin": BINARY}
    cargo(require("cargo"), tmp_path / "rust", "check", "--tests", "--quiet")


def test_a_changed_copy_stays_until_it_is_forced(tmp_path):
    with closing(Workspace(solution(tmp_path))) as workspace:
        assert "rust/tally_tests/Data/amounts.txt" in workspace.porting.convert([]).files
        assert workspace.porting.convert([]).files == []
        write_files(tmp_path, {"rust/tally_tests/Data/amounts.txt": "mine"})
        [warning] = workspace.porting.convert([]).warnings
        assert ("amounts.txt differs" in warning, data_in(tmp_path)["Data/amounts.txt"]) == (True, b"mine")
        assert workspace.porting.convert([], force=True).files == ["rust/tally_tests/Data/amounts.txt"]


ALWAYS = 'CopyToOutputDirectory="Always"'


@pytest.mark.parametrize(
    ("items", "copied", "warning"),
    [
        ('<None Update="Data/**" />', [], None),
        (f'<Content Include="data\\Amounts.txt" {ALWAYS} />', ["Data/amounts.txt"], None),
        (f'{COPIED}<None Update="**/*.bin" CopyToOutputDirectory="Never" />', ["Data/amounts.txt"], None),
        (f'<None Remove="Data/**" /><Content Include="Data/*" {ALWAYS} />', ["Data/amounts.txt"], None),
        (f'<None Include="../common/*.csv" LinkBase="In" {ALWAYS} />', ["In/rates.csv"], None),
        (
            f'<None Include="Data/**/*.bin" Link="In\\%(RecursiveDir)%(Filename)%(Extension)" {ALWAYS} />',
            ["In/deep/logo.bin"],
            None,
        ),
        (f'<None Include="../common/rates.csv" Link="build.rs" {ALWAYS} />', [], "no place for data"),
        (f'<None Include="../common/rates.csv" Link="../rates.csv" {ALWAYS} />', [], "no place for data"),
        (f'<None Include="../../elsewhere.txt" {ALWAYS} />', [], "outside the C# roots"),
    ],
)
def test_data_goes_where_the_project_puts_it(tmp_path, items, copied, warning):
    folder = solution(write_files(tmp_path, {"elsewhere.txt": ""}) / "work", items=items)
    with closing(Workspace(folder)) as workspace:
        warnings = workspace.porting.convert([]).warnings
    assert sorted(data_in(folder)) == copied
    assert [warning in each for each in warnings] == ([True] if warning else [])
