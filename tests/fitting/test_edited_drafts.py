"""Callers follow a draft that a person renamed, retyped or moved."""

import pytest

from support.fitting import HalfPort
from support.porting import edit, write_files

STORE = """\
using System.Collections.Generic;
namespace Shop;
public enum Mood { Calm, Busy }
public class Store
{
    public const int Limit = 3;
    public int visits;
    public Mood Mood { get; set; }
    public string Greet(string name) => "hi " + name;
    public int Price(int count) => count * 2;
    public int Double(int count) => Price(count) * 2;
}
"""
DAY = """\
namespace Shop;
public static class Day
{
    public static int Run()
    {
        var store = new Store();
        store.visits += Store.Limit;
        store.Mood = Mood.Busy;
        System.Console.WriteLine($"{store.Greet("Al")} {store.visits} {store.Double(2)}");
        return store.Price(store.visits);
    }
}
"""


@pytest.fixture
def port(tmp_path):
    port = HalfPort(tmp_path, {"Shop/Store.cs": STORE}, {}, "")
    port.run("convert")
    write_files(port.folder, {"Shop/Day.cs": DAY})
    return port


def test_a_new_caller_uses_the_edited_names_and_signatures(port):
    file = port.rust / "src/store.rs"
    for old, new in [
        ("Busy", "Rushed"),
        ("LIMIT: i32", "MOST: u8"),
        ("visits: i32", "seen: u64"),
        ("fn greet(&self, name: &str) -> String", "fn welcome(&self, name: String) -> Option<String>"),
        ('format!("hi {name}")', 'Some(format!("hi {name}"))'),
        ("count: i32) -> i32 {\n        count * 2", "count: i32) -> Result<i32, String> {\n        Ok(count * 2)"),
        ("self.price(count) * 2", "self.price(count).unwrap() * 2"),
    ]:
        edit(file, old, new)
    before = port.text("src/store.rs")
    assert port.run("convert", "Shop/Day.cs")["gaps"] == []
    assert port.printed("shop::day::run()") == ["hi Al 3 8"]
    assert port.text("src/store.rs") == before
    port.has("src/day.rs", "pub fn run() -> Result<i32, String>")


def test_a_renamed_and_moved_type_is_imported_from_where_it_is(port):
    text = port.text("src/store.rs").replace("Store", "Outlet")
    (port.rust / "src/store.rs").unlink()
    write_files(port.rust, {"src/lib.rs": "mod places;\npub use places::*;\n", "src/places.rs": text})
    port.run("convert", "Shop/Day.cs")
    port.has("src/day.rs", "use crate::places::{Mood, Outlet};")
    assert port.printed("shop::day::run()") == ["hi Al 3 8"]
    assert not (port.rust / "src/store.rs").exists()


def test_an_edited_body_holds_its_signature_against_the_csharp(port):
    edit(port.rust / "src/store.rs", "hi {name}", "hello {name}")
    edit(port.folder / "Shop/Day.cs", '"Al"', "null")
    report = port.run("convert", "Shop/Day.cs")
    assert [gap["construct"] for gap in report["gaps"]] == ["null as the Rust's &str"]
    assert [each["member"] for each in report["conflicts"]] == ["Shop.Store.Greet(string)"]
    port.check()
