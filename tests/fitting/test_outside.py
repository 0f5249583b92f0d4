"""New Rust fits what a port takes from elsewhere: a generated visitor, another crate's map, and its other crates."""

from support.fitting import MANIFEST, HalfPort

VISITOR = """\
namespace Shop;
public class Counter : Grammar.BaseVisitor<int>
{
    public int Seen;
    public override int VisitWord(Grammar.WordContext context, int depth) { Seen += 1; return 0; }
    public override int VisitLineEnd(Grammar.LineContext context, int depth) { Seen += depth; return 0; }
}
"""
DEPTH = """\
namespace Shop;
public class Depth : Grammar.BaseVisitor<int>
{
    public override int VisitWord(Grammar.WordContext context, int depth) => depth + 1;
}
"""
GENERATED = """\
pub struct Word<'input>(pub &'input str);
pub trait Visitor<'input> {
    type Return;
    fn visit_word(&mut self, ctx: &Word<'input>, depth: usize) -> Self::Return;
    fn visit_lineEnd(&mut self, _ctx: &Word<'input>, _depth: usize) -> Self::Return { unimplemented!() }
}
"""
COUNTER = """\
use crate::generated::*;
pub struct Counter { pub seen: i32 }
impl<'input> Visitor<'input> for Counter {
    type Return = ();
    fn visit_word(&mut self, _ctx: &Word<'input>, _depth: usize) { self.seen += 1; }
}
"""


def test_an_override_of_an_outside_class_implements_the_trait_that_its_siblings_do(tmp_path):
    rust = {"src/lib.rs": "pub mod counter;\npub mod generated;\n", "src/generated.rs": GENERATED}
    links = "Shop.Counter Counter\nCounter.VisitWord rust/src/counter.rs:5"
    port = HalfPort(
        tmp_path, {"Shop/Counter.cs": VISITOR, "Shop/Depth.cs": DEPTH}, rust | {"src/counter.rs": COUNTER}, links
    )
    assert port.run("convert", "Shop/Counter.cs")["gaps"] == []
    port.has("src/counter.rs", "self.seen += 1; } fn visit_lineEnd(&mut self, _context: &Word<'input>, depth: usize) {")
    port.check()
    port.run("convert")
    port.has("src/depth.rs", "impl<'input> Visitor<'input> for Depth { fn visit_word(&mut self,")
    port.has("src/depth.rs", "-> Self::Return { (depth + 1) as i32 }")


STOCK = """\
using System.Collections.Generic;
namespace Shop;
public class Stock
{
    public Dictionary<string, int> Counts = new();
    public void Add(string name) { Counts.Add(name, 1); }
}
"""
MAPS = """\
pub type HashMap<K, V> = std::collections::HashMap<K, V, std::hash::BuildHasherDefault<std::hash::DefaultHasher>>;
"""


def test_the_dotnet_module_serves_the_map_of_another_crate(tmp_path):
    rust = {
        "Cargo.toml": MANIFEST + '[dependencies]\nmaps = "1"\n',
        "src/lib.rs": "pub mod stock;\n",
        "src/stock.rs": "use maps::HashMap;\npub struct Stock { pub counts: HashMap<String, i32> }\n",
    }
    port = HalfPort(tmp_path, {"Shop/Stock.cs": STOCK}, rust, "Shop.Stock Stock")
    port.run("convert")
    (port.rust / "maps.rs").write_text(MAPS, encoding="utf-8")
    port.compile("maps.rs", "--crate-type=lib")
    port.compile("src/lib.rs", "--crate-type=lib", "--emit=metadata", "--extern", f"maps={port.folder}/libmaps.rlib")


def test_a_new_type_goes_to_a_crate_that_its_users_can_name(tmp_path):
    csharp = {
        "Shop/Price.cs": "public static class Price { public static int Net(int n) => n - Tax.Of(n); }",
        "Shop/Till.cs": "public static class Till { public static int Open() => 1; }",
        "Shop/Door.cs": "public static class Door { public static int Shut() => 2; }",
        "Shop/Tax.cs": "public static class Tax { public static int Of(int n) => n / 5; }",
    }
    rust = {
        "Cargo.toml": '[workspace]\nmembers = ["base", "front"]\n',
        "base/Cargo.toml": MANIFEST.replace("shop", "base"),
        "base/src/lib.rs": "pub fn net(n: i32) -> i32 { n - n / 5 }\n",
        "front/Cargo.toml": MANIFEST.replace("shop", "front") + '[dependencies]\nbase = { path = "../base" }\n',
        "front/src/lib.rs": "pub mod door;\npub mod till;\n",
        "front/src/till.rs": "pub fn open() -> i32 { 1 }\n",
        "front/src/door.rs": "pub fn shut() -> i32 { 2 }\n",
    }
    port = HalfPort(tmp_path, csharp, rust, "Price.Net net\nTill.Open open\nDoor.Shut shut")
    port.run("convert")
    port.has("base/src/tax.rs", "pub fn of(n: i32) -> i32")


def test_only_the_programs_own_exceptions_make_results_if_the_conventions_say_so(tmp_path):
    source = """
    using System;
    public class LockedException : Exception { }
    public static class Safe
    {
        public static int Half(int n) => n < 0 ? throw new ArgumentException("negative") : n / 2;
        public static int Open(int n) => n == 0 ? throw new LockedException() : Half(n);
        public static void Show()
        {
            foreach (var n in new[] { 4, 0, -1 })
                try { Console.WriteLine(Open(n)); }
                catch (LockedException) { Console.WriteLine("locked"); }
                catch (ArgumentException e) { Console.WriteLine(e.Message); }
        }
    }"""
    port = HalfPort(tmp_path, {"Shop/Safe.cs": source}, {"src/lib.rs": ""}, "", 'errors = "own"\n')
    port.run("convert")
    port.has("src/safe.rs", "pub fn half(n: i32) -> i32")
    port.has("src/safe.rs", "pub fn open(n: i32) -> Result<i32, Exception>")
    assert port.printed("shop::safe::show()") == ["2", "locked", "negative"]


def test_the_methods_of_a_mapped_library_type_are_mined_by_overload(tmp_path):
    names = ("Head", "Body", "Tail", "Rest")
    methods = "".join(
        f"public static void Save{name}(BinaryWriter writer, uint size, byte kind) "
        "{ writer.Write(size); writer.Write(kind); }\n"
        for name in names
    )
    theirs = "".join(
        f"pub fn save_{name.lower()}(writer: &mut Sink, size: u32, kind: u8) {{\n"
        "    writer.write_u32(size);\n    writer.write_u8(kind);\n}\n"
        for name in names[:3]
    )
    sink = (
        "pub struct Sink;\nimpl Sink { pub fn write_u32(&mut self, _: u32) {} pub fn write_u8(&mut self, _: u8) {} }\n"
    )
    rust = {"src/lib.rs": "pub mod packets;\n", "src/packets.rs": sink + theirs}
    csharp = {"Shop/Packets.cs": f"using System.IO;\npublic static class Packets {{\n{methods}}}"}
    port = HalfPort(tmp_path, csharp, rust, "")
    port.run("adopt", str(port.rust))
    port.run("convert")
    port.has("src/packets.rs", theirs.partition("}")[0].replace("head", "rest"))
    port.check()


def test_included_and_privately_exported_types_are_named_by_paths_that_exist(tmp_path):
    csharp = {
        "Shop/Node.cs": "public class Node { public int Size; }",
        "Shop/Span.cs": "public class Span { public int Width; }\npublic class Range { public int Low; }",
        "Shop/Ruler.cs": "public static class Ruler { public static int Of(Node n, Range r) => n.Size + r.Low; }",
    }
    rust = {
        "src/lib.rs": "pub mod generated;\npub mod output;\n",
        "src/generated/mod.rs": 'include!("nodes.rs");\n',
        "src/generated/nodes.rs": "pub struct Node { pub size: i32 }\n",
        "src/output.rs": "mod span;\npub use span::*;\n",
        "src/output/span.rs": "use core::ops::Range;\npub struct Span { pub width: i32, pub whole: Range<i32> }\n",
    }
    port = HalfPort(tmp_path, csharp, rust, "Node rust/src/generated/nodes.rs:1\nSpan rust/src/output/span.rs:2")
    port.run("convert", "Shop/Ruler.cs")
    port.has("src/output/span.rs", "pub struct RangeType")
    port.check()


def test_a_result_of_another_crate_is_passed_on_and_a_base_call_never_recurses(tmp_path):
    source = """public interface ISaved { void Save(); }
    public class Key : ISaved { public virtual void Save() { Disk.Flush(); } }
    public class LongKey : Key { public override void Save() { Disk.Flush(); base.Save(); } }
    public static class Disk { public static void Flush() { } }"""
    theirs = "use io::IoResult;\npub trait Saved {\nfn save(&self) -> IoResult<()>;\n}\n"
    theirs += "pub fn flush() -> IoResult<()> { Ok(()) }\n"
    rust = {"src/lib.rs": "pub mod keys;\n", "src/keys.rs": theirs}
    port = HalfPort(tmp_path, {"Shop/Keys.cs": source}, rust, "ISaved Saved\nISaved.Save Saved::save\nDisk.Flush flush")
    assert [gap["csharp"] for gap in port.run("convert")["gaps"]] == ["base.Save();"]
    port.has("src/keys.rs", "IoResult<()> { flush()?; todo!")
