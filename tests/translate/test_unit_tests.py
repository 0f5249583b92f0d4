"""xUnit, NUnit and MSTest tests become `#[test]` functions that pass and fail as the C# does."""

import re

import pytest

from support.rustc import Converted

TILL = """
public class Till
{
    public int Total { get; private set; }
    public void Add(long cents) { if (cents < 0) throw new System.ArgumentException("negative"); Total += (int)cents; }
}
"""
XUNIT = """using Xunit;
public class TillTests : System.IDisposable
{
    private readonly Till till = new();
    public TillTests() { till.Add(1); }
    public void Dispose() { Assert.True(till.Total > 0); }
    [Theory] [InlineData(2, 3)] [InlineData(5, 6)]
    public void Adds(long cents, int total) { till.Add(cents); Assert.Equal(total, till.Total); }
    [Fact] public void Refuses() { Assert.Throws<System.ArgumentException>(() => till.Add(-1)); }
    [Fact] public void IsWrong() { Assert.Equal(2, till.Total); }
    [Fact(Skip = "later")] public void Waits() { Assert.True(false); }
}
"""
NUNIT = """using NUnit.Framework;
[TestFixture] public class TillTests
{
    private Till till;
    [SetUp] public void Open() { till = new Till(); till.Add(1); }
    [TestCase(2, 3)] [TestCase(5, 6)]
    public void Adds(long cents, int total) { till.Add(cents); Assert.That(till.Total, Is.EqualTo(total)); }
    [Test] public void Refuses() { Assert.Throws<System.ArgumentException>(() => till.Add(-1)); }
    [Test] public void IsWrong() { Assert.That(till.Total, Is.EqualTo(2)); }
    [Test, Ignore("later")] public void Waits() { Assert.That(false); }
}
"""
MSTEST = """using Microsoft.VisualStudio.TestTools.UnitTesting;
[TestClass] public class TillTests
{
    private Till till;
    [TestInitialize] public void Open() { till = new Till(); till.Add(1); }
    [TestMethod] [DataRow(2, 3)] [DataRow(5, 6)]
    public void Adds(long cents, int total) { till.Add(cents); Assert.AreEqual(total, till.Total); }
    [TestMethod] public void Refuses() { Assert.ThrowsExactly<System.ArgumentException>(() => till.Add(-1)); }
    [TestMethod] public void IsWrong() { Assert.AreEqual(2, till.Total); }
    [TestMethod] [Ignore] public void Waits() { Assert.IsTrue(false); }
}
"""


@pytest.mark.parametrize("tests", [XUNIT, NUNIT, MSTEST], ids=["xunit", "nunit", "mstest"])
def test_each_case_is_a_test(tmp_path, tests):
    converted = Converted(tmp_path, tests + TILL)
    assert converted.gaps == []
    converted.build("--test")
    results = dict(re.findall(r"test \S*till_tests_(\w+) \.\.\. (\w+)", converted.run().stdout.decode()))
    assert results == {"adds_1": "ok", "adds_2": "ok", "refuses": "ok", "is_wrong": "FAILED", "waits": "ignored"}


FLUENT = {
    "n.Should().Be(2)": True,
    'n.Should().NotBe(2, "why")': False,
    "n.Should().BePositive().And.BeLessThan(2)": False,
    "(n * 0.5).Should().BeApproximately(1.01, 0.1)": True,
    "xs.Should().HaveCount(3).And.Contain(2).And.NotContain(x => x > 5)": True,
    "xs.Should().BeEquivalentTo(new[] { 3, 2, 1 })": True,
    "xs.Should().BeEquivalentTo(new[] { 3, 2, 1 }, o => o.WithStrictOrdering())": False,
    "xs.Should().Equal(new[] { 1, 2, 3 })": True,
    "xs.Should().Contain(new[] { 1, 4 })": False,
    "xs.Should().OnlyContain(x => x > 1)": False,
    "xs.Skip(2).Should().ContainSingle().Which.Should().Be(3)": True,
    'new Dictionary<string, int> { ["a"] = 1 }.Should().ContainKey("a").WhoseValue.Should().Be(2)': False,
    '"Ab".Should().NotBeNullOrEmpty().And.BeEquivalentTo("aB")': True,
    'act.Should().Throw<ArgumentException>().WithMessage("NEGATIVE")': True,
    'act.Should().Throw<ArgumentException>().WithMessage("n?g*")': True,
    'act.Should().Throw<ArgumentException>().WithMessage("neg")': False,
    "act.Should().Throw<FormatException>()": False,
    "act.Should().NotThrow()": False,
    "Invoking(() => new Till().Add(1)).Should().Throw<ArgumentException>()": False,
    'Assert.That(() => new Till().Add(-1), Throws.ArgumentException.And.Message.EqualTo("negative"))': True,
}


def test_fluent_assertions_pass_and_fail_as_in_csharp(tmp_path):
    locals_ = {"n": "var n = 2;", "xs": "List<int> xs = [1, 2, 3];", "act": "Action act = () => new Till().Add(-1);"}
    tests = "".join(
        f"[Test] public void Case{number}() {{ {locals_.get(re.search(r'[a-zA-Z]+', written)[0], '')} {written}; }}\n"
        for number, written in enumerate(FLUENT)
    )
    values = """
        [Test] public void Case98([Values(1, 2)] int a, [Range(3, 5)] long b) => (a * b).Should().BeLessThan(10);
        [Test] public void Case99([Random(1, 9, 4)] int a)
        { using (new AssertionScope()) a.Should().BeInRange(1, 8); }"""
    converted = Converted(tmp_path, f"class Cases {{ {tests} {values} }} {TILL}")
    assert converted.gaps == []
    converted.build("--test")
    results = dict(re.findall(r"test \S*cases_case_?(\d+) \.\.\. (\w+)", converted.run().stdout.decode()))
    assert {written: results[str(number)] == "ok" for number, written in enumerate(FLUENT)} == FLUENT
    assert (results["98"], results["99"]) == ("FAILED", "ok")


SOURCES = """using NUnit.Framework;
class Cases
{
    static readonly object[] Sums = [new object[] { new[] { 1, 2 }, 3 }, new object[] { new[] { 1 }, 2 }];
    static IEnumerable<object[]> Words() { yield return new object[] { "a" }; }
    static int Last(int count) => Enumerable.Range(0, count).Sum();

    [TestCaseSource(nameof(Sums))] public void Adds(IEnumerable<int> xs, long sum) => Assert.That(xs.Sum() == sum);
    [Theory, MemberData(nameof(Words))] public void Reads(string word) => Assert.Equal("a", word);
    [TestCase(2, ExpectedResult = 4)] [TestCase(3, ExpectedResult = 4)] public long Doubles(int n) => n * 2;
    [TestCase(1, 1)] [TestCase("a", "b")] public void Same<T>(T a, T b) => Assert.That(a.Equals(b));
    [Test] public void Draws([Random(3)] int n) => Assert.That(TestContext.CurrentContext.Random.Next(1) <= n);
    [Test] public void Nan() => Assert.That(Math.Sqrt(-1), Is.EqualTo(double.NaN));
    [Test] public void Near() => Assert.That(new[] { 1.0, 2.0 }, Is.EqualTo(new[] { 1.0, 2.2 }).Within(0.1));
    [Test] public void Set() { List<int> xs = [1]; Assert.That(xs, Is.Not.Null); Assert.That(xs[0], Is.Not.Null); }
    [Test] public void Refuses() => Assert.Throws(Is.TypeOf<ArgumentOutOfRangeException>(), delegate { Last(-1); });
}
"""


def test_cases_from_members_and_attributes(tmp_path):
    converted = Converted(tmp_path, SOURCES)
    assert converted.gaps == []
    converted.build("--test")
    results = dict(re.findall(r"test \S*cases_(\w+) \.\.\. (\w+)", converted.run().stdout.decode()))
    assert len(results) == 12
    assert {name for name, result in results.items() if result != "ok"} == {"adds_2", "doubles_2", "same_2", "near"}
