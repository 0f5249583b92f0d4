"""New Rust implements a person's traits, and uses their types only as far as those have Rust's own."""

import pytest

from support.fitting import HalfPort

MODEL = """\
namespace Shop;
public enum Size { Small, Large }
public class Tag { public string? Gone; public string Text = ""; public override string ToString() => Text; }
public struct Cents
{
    public int Amount;
    public static Cents operator +(Cents a, Cents b) => new Cents { Amount = a.Amount + b.Amount };
}
public interface IRule { string Name(); int Apply(int price, string code); }
public class Label { public string Text = ""; public bool IsBlank() => Text == ""; }
"""
THEIRS = """\
#[derive(Clone, Copy, Debug)]
pub enum Size { Small, Large }

pub struct Tag { pub text: String }
impl Tag { pub fn caption(&self) -> &str { &self.text } }

#[derive(Clone, Copy, Default)]
pub struct Cents { pub amount: i32 }
impl std::ops::Add for Cents {
    type Output = Self;
    fn add(self, other: Self) -> Self { Self { amount: self.amount + other.amount } }
}

pub trait Rule {
    fn title(&self) -> &str;
    fn apply(&self, code: &str, price: u64) -> u64;
}

pub struct Label<'a> { pub text: &'a str }
"""
LINKS = """
Shop.Size Size
Shop.Tag Tag
Tag.ToString Tag::caption
Shop.Cents Cents
Shop/Model.cs:7 rust/src/model.rs:11
Shop.IRule Rule
IRule.Name Rule::title
IRule.Apply Rule::apply
Shop.Label Label
"""
TILL = """\
using System;
namespace Shop;
public class Half : IRule
{
    public string Name() => "half";
    public int Apply(int price, string code) => code == "x" ? price / 2 : price;
}
public static class Till
{
    public static void Run()
    {
        var (size, one) = (Size.Large, new Cents { Amount = 1 });
        var rule = new Half();
        Console.WriteLine($"{size} {size == Size.Small} {new Tag { Text = "t" }} {(one + one).Amount}");
        Console.WriteLine($"{rule.Name()} {rule.Apply(10, "x")}");
    }
}
"""
LACKING = """\
namespace Shop;
public static class Lacking
{
    public static int Pick(Tag tag) => tag.Gone == null ? 1 : 2;
}
"""


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    csharp = {"Shop/Model.cs": MODEL, "Shop/Till.cs": TILL, "Shop/Lacking.cs": LACKING}
    rust = {"src/lib.rs": "pub mod model;\n", "src/model.rs": THEIRS}
    return HalfPort(tmp_path_factory.mktemp("rules"), csharp, rust, LINKS)


def test_an_implementation_has_the_traits_signatures_and_their_types_print_compare_and_add(port):
    assert port.run("convert", "Shop/Till.cs")["gaps"] == []
    port.has("src/till.rs", "fn apply(&self, code: &str, price: u64) -> u64")
    assert port.printed("shop::till::run()") == ["Large False t 2", "half 5"]


def test_an_impl_has_their_types_lifetimes(port):
    port.run("convert", "Shop/Model.cs")
    port.has("src/model.rs", "impl Label<'_> { pub fn is_blank(&self) -> bool")
    port.check()


def test_a_condition_that_is_a_gap_keeps_its_sense(port):
    port.run("convert", "Shop/Lacking.cs")
    port.has("src/lacking.rs", 'if !todo!("tag.Gone == null") { 2 } else { 1 }')
