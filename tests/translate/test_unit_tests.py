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
