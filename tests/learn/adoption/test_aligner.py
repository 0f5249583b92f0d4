import pytest

from autoclaude.learn.adoption.aligner import align
from autoclaude.learn.adoption.csharp_side import originals
from autoclaude.learn.adoption.rust_side import RustTree
from autoclaude.rust.index import index
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse


def pairs_of(csharp, rust):
    csharp = csharp if isinstance(csharp, dict) else {"Shop/Cart.cs": csharp}
    rust = rust if isinstance(rust, dict) else {"src/cart.rs": rust}
    ours = [each for name, text in csharp.items() for each in originals(name, members(parse(text)))]
    tree = RustTree.of((name, index(text)) for name, text in rust.items())
    return {pair.original.member.name: pair for pair in align(ours, tree)}


def sure(csharp, rust):
    pairs = pairs_of(csharp, rust).items()
    return {name: [item.address.path for item in pair.items] for name, pair in pairs if pair.is_sure}


def in_cart(csharp, rust):
    found = sure(f"class Cart {{ {csharp} }}", f"struct Cart;\nimpl Cart {{\n{rust}\n}}")
    assert found.pop("Cart") == ["Cart"]
    return found


def test_overloads_are_told_apart_by_their_parameters():
    found = in_cart(
        "void Write(uint value) { Put(value); } void Write(string value) { Put(value); } "
        "void Write(byte[] value, int count) { Put(value); }",
        "fn write_bytes(&self, value: &[u8], count: usize) { put(value) }\n"
        "fn write_str(&self, value: &str) { put(value) }\nfn write_u32(&self, value: u32) { put(value) }",
    )
    assert found == {
        "Cart.Write(uint)": ["Cart::write_u32"],
        "Cart.Write(string)": ["Cart::write_str"],
        "Cart.Write(byte[], int)": ["Cart::write_bytes"],
    }


def test_an_overload_that_only_forwards_collapses_into_an_optional_parameter():
    found = in_cart(
        "int Price(int units) => Price(units, 5); int Price(int units, int tax) => units * tax;",
        "fn price(&self, units: i32, tax: Option<i32>) -> i32 { units * tax.unwrap_or(5) }",
    )
    assert found == {"Cart.Price(int)": ["Cart::price"], "Cart.Price(int, int)": ["Cart::price"]}


def test_a_property_takes_its_accessors_and_its_field():
    found = sure(
        "class Cart { public int Size { get; set; } public string Owner { get; } public bool Empty => Size == 0; }",
        "struct Cart { size: i32, pub owner: String }\nimpl Cart {\nfn set_size(&mut self, size: i32) {}\n"
        "fn get_size(&self) -> i32 { self.size }\nfn is_empty(&self) -> bool { self.size == 0 }\n}",
    )
    assert found["Cart.Size"] == ["Cart::get_size", "Cart::set_size", "Cart.size"]
    assert (found["Cart.Owner"], found["Cart.Empty"]) == (["Cart.owner"], ["Cart::is_empty"])


def test_fields_variants_and_constants_are_named():
    pairs = pairs_of(
        "enum Mode { FAST, SlowAndSure } class Cart { const int MaxItems = 9; float mGain; int _count; }",
        "enum Mode { Fast, SlowAndSure }\nconst MAX_ITEMS: i32 = 9;\nstruct Cart { gain: f32, count: i32 }",
    )
    assert pairs["Mode"].names == {"FAST": "Fast", "SlowAndSure": "SlowAndSure"}
    assert pairs["Cart"].names == {"MaxItems": "MAX_ITEMS", "mGain": "gain", "_count": "count"}


def test_special_members_find_their_traits():
    found = sure(
        "class Cart { public Cart() { } public override string ToString() => label; "
        "public static Cart operator +(Cart a, Cart b) => Merge(a, b); }",
        "struct Cart;\nimpl Default for Cart { fn default() -> Self { Cart } }\n"
        "impl Display for Cart { fn fmt(&self, f: &mut Formatter) -> Result { f.write_str(self.label) } }\n"
        "impl Add for Cart { type Output = Cart; fn add(self, b: Cart) -> Cart { merge(self, b) } }",
    )
    assert found["Cart.Cart()"] == ["<Cart as Default>::default"]
    assert found["Cart.ToString()"] == ["<Cart as Display>::fmt"]
    assert found["Cart.operator +(Cart, Cart)"] == ["<Cart as Add>::add"]


@pytest.mark.parametrize(
    ("csharp", "rust"),
    [
        (
            'void Close() { Say("the till is shut for today", 4711); }',
            'fn finish(&self) { say("the till is shut for today", 4711) }',
        ),
        (
            "/// <summary>Rounds each line before the sum is taken, as the law asks.</summary>\nvoid Close() { }",
            "/// Rounds each line before the sum is taken, as the law asks.\nfn finish(&self) {}",
        ),
        ("void Close() { A(); }", "/// Port of `Cart.Close`.\nfn finish(&self) { b() }"),
        ("void Close() { A(); }", "/// Matches C# Close method\nfn finish(&self) { b() }"),
        ("void Close() { Weigh(); Seal(); Stamp(); }", "fn finish(&self) { self.weigh(); self.seal(); self.stamp() }"),
    ],
    ids=["literals", "copied comment", "origin", "origin by name", "calls"],
)
def test_a_renamed_function_is_known_by_what_it_kept(csharp, rust):
    assert in_cart(f"\n{csharp}", f"fn other(&self) {{ idle() }}\n{rust}") == {"Cart.Close()": ["Cart::finish"]}


def test_a_renamed_type_in_several_files_is_known_by_its_members():
    found = sure(
        "class Cart { int CountItems() => n; void ApplyCoupon(string code) { } void EmptyShelves() { } }",
        {
            "src/basket.rs": "struct Basket;\nimpl Basket { fn count_items(&self) -> i32 { self.n } }",
            "src/basket/edit.rs": "impl Basket {\nfn apply_coupon(&self, code: &str) {}\nfn empty_shelves(&self) {}\n}",
        },
    )
    assert found["Cart.CountItems()"] == ["Basket::count_items"]
    assert found["Cart.EmptyShelves()"] == ["Basket::empty_shelves"]


def test_a_file_that_names_its_origin_wins_over_a_namesake():
    csharp = {
        "Shop/Tax.cs": "static class Tax { static int Rate() => 1; }",
        "Shop/Toll.cs": "static class Toll { static int Rate() => 1; }",
    }
    pairs = pairs_of(csharp, {"src/fees.rs": "//! Adapted from Shop\\Toll.cs\n\nfn rate() -> i32 { 1 }"})
    assert {name: pair.file for name, pair in pairs.items()} == {"Toll": "src/fees.rs", "Toll.Rate()": "src/fees.rs"}


def test_a_function_that_was_split_takes_its_helper():
    found = in_cart(
        'void Pay(int sum) { if (sum > 9000) Alarm("over the ceiling"); Charge(sum); }',
        "fn pay(&self, sum: i32) { self.vet(sum); charge(sum) }\n"
        'fn vet(&self, sum: i32) { if sum > 9000 { alarm("over the ceiling") } }',
    )
    assert found == {"Cart.Pay(int)": ["Cart::pay", "Cart::vet"]}


def test_what_was_not_ported_stays_unlinked():
    found = sure(
        "class Cart { int Size() => n; void Refund(int sum) { Bank.Credit(sum); } } class Shelf { int Size() => m; }",
        "struct Cart;\nimpl Cart {\nfn size(&self) -> i32 { self.n }\nfn resize(&self, sum: i32) { grow(sum) }\n}\n"
        "#[cfg(test)]\nmod tests { struct Shelf; }",
    )
    assert found == {"Cart": ["Cart"], "Cart.Size()": ["Cart::size"]}


def test_two_equal_candidates_make_a_link_doubtful():
    twin = "fn checksum(data: &[u8]) -> u8 { fold(data, 251) }"
    pairs = pairs_of(
        "static class Cart { static byte Checksum(byte[] data) => Fold(data, 251); }",
        {"src/a.rs": twin, "src/b.rs": twin},
    )
    assert not pairs["Cart.Checksum(byte[])"].is_sure


def test_a_wrapper_with_a_few_of_an_unported_class_methods_is_doubtful():
    names = ["Open", "Close", "Pause", "Resume", "Rewind", "Skip", "Mute", "Record", "Eject", "Shuffle"]
    methods = "".join(f"public void {name}Track(int track) {{ Send(track); }}" for name in names)
    wrapped = "".join(f"pub fn {name.lower()}_track(&self, track: i32) {{ send(track) }}\n" for name in names[:3])
    pairs = pairs_of(f"class Cart {{ {methods} }}", f"impl Remote {{\n{wrapped}}}")
    assert [pair.reasons[-1] for pair in pairs.values() if not pair.is_sure] == ["its type has no Rust"] * 3
