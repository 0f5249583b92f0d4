"""Calls to Rust that a person wrote use the names and signatures that it has."""

# ruff: noqa: E501
import pytest

from support.fitting import HalfPort

MODEL = """\
using System;
using System.Collections.Generic;
namespace Shop;
public enum Size { Small, Large, Huge }
public class Item
{
    public const int MaxCount = 9;
    public const int Dozen = 12;
    public static int Made;
    private int mCount;
    public Item(string name, int count) { Name = name; mCount = count; }
    public string Name { get; set; }
    public string? Note { get; set; }
    public double Weight { get; set; }
    public Size Size { get; set; }
    public List<string> Tags { get; } = new();
    public int Count => mCount;
    public void Take(int amount) { if (amount > mCount) throw new InvalidOperationException("too many"); mCount -= amount; }
    public string Label(string prefix, int width, bool loud = false) => prefix + Name;
    public int IndexOf(string tag) { for (int i = 0; i < Tags.Count; i++) if (Tags[i] == tag) return i; return -1; }
    public Item? Twin() => null;
    public bool TryTag(int at, out string tag) { tag = at < Tags.Count ? Tags[at] : ""; return at < Tags.Count; }
    public void Tag(string tag) => Tags.Add(tag);
    public void Restock(int amount) => mCount += amount;
    public void Resize(int by, string why) { mCount += by; Note = why; }
    public int Secret { get; set; }
}
public class Point { public int X { get; set; } public int Y { get; set; } }
public static class Maths
{
    public static int Sum(int[] numbers) => 0;
    public static void Swap(ref int a, ref int b) { (a, b) = (b, a); }
    public static int Apply(int x, Func<int, int> change) => change(x);
    public static string Code(string id) => id;
    public static bool IsBig(this Item item) => item.Count > 5;
}
"""
GOODS = """\
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Bulk { #[default] Small, Large }

#[derive(Debug)]
pub enum ShopError { InvalidOperation(String), OutOfStock }
impl std::fmt::Display for ShopError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { write!(f, "{self:?}") }
}
pub type Result<T> = std::result::Result<T, ShopError>;

#[derive(Debug, Clone, Default)]
pub struct Article { title: String, pub note: Option<String>, pub weight: f32, pub size: Bulk, tags: Vec<String>, count: usize }

impl Article {
    pub const MAX_COUNT: usize = 9;
    pub fn with_count(count: usize, title: impl Into<String>) -> Self { Self { title: title.into(), count, ..Self::default() } }
    pub fn title(&self) -> &str { &self.title }
    pub fn set_title(&mut self, title: &str) { self.title = title.to_owned() }
    pub fn tags(&self) -> &[String] { &self.tags }
    pub fn len(&self) -> usize { self.count }
    pub fn remove(&mut self, amount: usize) -> Result<()> {
        self.count = self.count.checked_sub(amount).ok_or(ShopError::OutOfStock)?;
        Ok(())
    }
    pub fn caption(&self, width: u8, prefix: Option<&str>) -> String { format!("{}{}{width}", prefix.unwrap(), self.title) }
    pub fn position(&self, tag: &str) -> Option<usize> { self.tags.iter().position(|each| each == tag) }
    pub fn twin(&self) -> Option<&Article> { Some(self) }
    pub fn tag_at(&self, at: usize) -> Option<&str> { self.tags.get(at).map(String::as_str) }
    pub fn tagged(mut self, tag: String) -> Self { self.tags.push(tag); self }
    pub fn restock(&mut self, amount: usize, supplier: u64) { self.count += amount + supplier as usize }
    pub fn resize(&mut self, by: usize) { self.count += by }
    pub fn is_big(&self) -> bool { self.count > 5 }
}

#[derive(Default)]
pub struct Point { pub x: i32, pub y: i64, pub z: i32 }
"""
SUMS = """\
pub struct Id(pub String);
pub fn total(numbers: impl IntoIterator<Item = i64>) -> i64 { numbers.into_iter().sum() }
pub fn swapped(a: i32, b: i32) -> (i32, i32) { (b, a) }
pub fn apply<F: Fn(i32) -> i32>(x: i32, change: F) -> i32 { change(x) }
pub fn code(id: Id) -> Id { id }
"""
LINKS = """
Shop.Size Bulk
Shop.Item Article
Item.Item Article::with_count
Item.Name Article::title Article::set_title
Item.Count Article::len
Item.Take Article::remove
Item.Label Article::caption
Item.IndexOf Article::position
Item.TryTag Article::tag_at
Item.Tag Article::tagged
Item.Restock Article::restock
Item.Resize Article::resize
Shop.Point Point
Maths.Sum total
Maths.Swap swapped
Maths.Apply apply
Maths.Code code
Maths.IsBig Article::is_big
"""
TILL = """\
using System;
namespace Shop;
public static class Till
{
    public static void Run()
    {
        var item = new Item("pen", 7) { Weight = 1.5 };
        item.Name = "ink";
        item.Name += "s";
        item.Size = Size.Large;
        item.Tag("blue");
        Console.WriteLine($"{item.Name} {item.Count + Item.MaxCount} {item.Weight} {item.Size == Size.Large} {item.IsBig()}");
        Console.WriteLine(item.Label("> ", 3));
        Console.WriteLine($"{item.IndexOf("blue")} {item.IndexOf("red")} {item.Twin()?.Name} {item.Note ?? "-"}");
        if (item.TryTag(0, out var tag) && tag.Length > 1) Console.WriteLine(tag); else Console.WriteLine("none");
        foreach (var each in item.Tags) Console.WriteLine(each);
        int a = 1, b = 2;
        Maths.Swap(ref a, ref b);
        var point = new Point { X = a, Y = b };
        Console.WriteLine($"{point.X} {point.Y} {Maths.Sum(new[] { a, b })} {Maths.Apply(a, x => x * 4)} {Maths.Code("c")}");
        try { Sell(item, 9); } catch (InvalidOperationException) { Console.WriteLine("refused"); }
    }

    public static int Sell(Item item, int amount)
    {
        if (amount == 0) throw new InvalidOperationException("nothing");
        item.Take(amount);
        return item.Count;
    }
}
"""
UNFIT = """\
namespace Shop;
public static class Unfit
{
    public static void More(Item item) => item.Restock(1);
    public static void Fewer(Item item) => item.Resize(1, "sale");
    public static int Absent(Item item) => item.Secret;
    public static Size Variant() => Size.Huge;
    public static int Null(Item item) => item.IndexOf(null);
    public static void ReadOnly(Item item) => item.Tags.Add("x");
    public static int Static() => Item.Made;
    public static Item Constant() => new Item("eggs", 200) { Weight = Item.Dozen };
}
"""


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    csharp = {"Shop/Model.cs": MODEL, "Shop/Till.cs": TILL, "Shop/Unfit.cs": UNFIT}
    rust = {"src/lib.rs": "pub mod goods;\nmod sums;\n", "src/goods.rs": GOODS, "src/sums.rs": SUMS}
    return HalfPort(tmp_path_factory.mktemp("shop"), csharp, rust, LINKS)


def test_calls_compile_against_their_rust_and_do_what_the_csharp_does(port):
    assert port.run("convert", "Shop/Till.cs")["gaps"] == []
    assert port.printed("shop::till::run()") == [
        "inks 16 1.5 True True",
        "> inks3",
        "0 -1 inks -",
        "blue",
        "blue",
        "2 1 3 8 c",
        "refused",
    ]
    assert (port.text("src/goods.rs"), port.text("src/sums.rs")) == (GOODS, SUMS)
    port.has("src/till.rs", "pub fn sell(item: &mut Article, amount: i32) -> Result<i32, ShopError>")
    port.has("src/till.rs", 'return Err(ShopError::InvalidOperation("nothing".to_string()));')
    port.has("src/till.rs", "item.remove(amount as usize)?;")


def test_what_cannot_be_fitted_is_a_gap(port):
    gaps = port.run("convert", "Shop/Unfit.cs")["gaps"]
    assert [(gap["line"], gap["construct"]) for gap in gaps] == [
        (4, "parameter that only the Rust has"),
        (5, "argument why, which the Rust's resize does not take"),
        (6, "Item.Secret, which its Rust does not have"),
        (7, "Size.Huge, which its Rust does not have"),
        (8, "null as the Rust's &str"),
        (9, "change to what the Rust only lets be read"),
        (10, "Item.Made, which its Rust does not have"),
    ]
    port.has("src/unfit.rs", 'Article::with_count(200, "eggs")')
    port.has("src/unfit.rs", 'item.restock(1, todo!("supplier: u64"))')
    assert port.text("src/goods.rs") == GOODS
    port.check()


def test_a_snippet_calls_their_rust_too(port):
    [first, *_] = port.run("suggest", "--code", 'new Shop.Item("pen", 2).Count')["suggestions"]
    assert 'Article::with_count(2, "pen").len()' in first["rust"]
