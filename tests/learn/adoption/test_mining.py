import pytest

from support.porting import edit, write_files


def patterns(result):
    return {each.csharp: each.rust for each in result.patterns}


def test_the_conventions_of_the_port_are_found(port):
    assert (
        port.adopt().conventions
        == port.workspace.teaching.conventions()
        == {
            "errors": "result",
            "properties": "methods",
            "getters": "get",
            "error_type": "crate::error::GridError",
            "field_prefixes": ["m"],
            "crates.Grid": "grid-rs",
        }
    )


def test_a_convention_that_a_person_set_or_unset_stays_so(port):
    port.workspace.teaching.set_convention("properties", "fields")
    port.adopt()
    port.workspace.teaching.unset_convention("errors")
    port.adopt()
    conventions = port.workspace.teaching.conventions()
    assert (conventions["properties"], "errors" in conventions) == ("fields", False)


def test_mined_patterns_apply_to_new_code_until_something_is_taught(port):
    assert patterns(port.adopt()) == {
        "Audit.Note($a);": "crate::audit::record($a)",
        "Math.Max($a:double, $b:double)": "f64::max($a, $b)",
    }
    rust = port.suggest("Lowest").rust
    assert "record(first);" in rust
    assert "f64::max(first, second)" in rust
    port.workspace.teaching.teach("Math.Max($x, $y)", "larger($x, $y)", "api")
    assert "larger(first, second)" in port.suggest("Lowest").rust


@pytest.mark.parametrize(
    "change",
    [
        lambda port: edit(port.meter_rs, "f64::max(left, right)", "f64::max(right, left) + 1.0"),
        lambda port: edit(port.meter_rs, "f64::max", "f64::min"),
        lambda port: edit(port.meter_cs, "Math.Max(left, right)", "right"),
    ],
    ids=["one dissents", "another function", "too few"],
)
def test_what_several_pairs_do_not_show_is_not_mined(port, change):
    change(port)
    assert list(patterns(port.adopt())) == ["Audit.Note($a);"]


def test_a_faithful_pair_is_recalled_and_an_unexplained_one_is_not(port):
    copy = "namespace Grid;\nclass Spare {\npublic int Cost(int count) => count * 17 + 5;\n"
    port.adopt()
    port.meter_cs = (
        write_files(port.csharp, {"Grid/Spare.cs": copy + "public int Header(int version) => version * 256 + 0x4C;\n}"})
        / "Grid/Spare.cs"
    )
    cost, header = port.suggest("Cost"), port.suggest("Header")
    assert (cost.kind, "5 + 17 * count" in cost.rust) == ("exact", True)
    assert (header.kind, "0x4D" in header.rust) == ("translation", False)


def test_types_and_names_that_several_pairs_share_are_mined(port):
    kinds = ("Fuse", "Relay", "Switch", "Socket")
    csharp = "".join(
        f"class {kind} {{ public int Probe(Voltage level) => level.Read() + {at + 100}; }}\n"
        for at, kind in enumerate(kinds)
    )
    rust = "".join(
        f"pub struct {kind};\nimpl {kind} {{\n    /// Port of `{kind}.Probe`.\n"
        f"    pub fn measure(&self, level: &Volts) -> i32 {{ level.read() + {at + 100} }}\n}}\n"
        for at, kind in enumerate(kinds[:3])
    )
    write_files(port.csharp, {"Grid/Parts.cs": csharp})
    write_files(port.rust, {"src/parts.rs": f"use units::Volts;\n{rust}"})
    edit(port.rust / "src/lib.rs", "pub mod meter;", "pub mod meter;\npub mod parts;")
    result = port.adopt()
    assert [(each.csharp, each.rust, each.imports) for each in result.types] == [
        ("Voltage", "Volts", ("units::Volts",))
    ]
    assert [(each.csharp, each.rust) for each in result.names] == [("Socket.Probe(Voltage)", "measure")]
    [suggestion, *_] = port.workspace.porting.suggest(port.csharp / "Grid/Parts.cs").suggestions
    assert "fn measure(&self, level: &Volts)" in suggestion.rust.split("Socket")[-1]
    port.workspace.teaching.forget_type("Voltage")
    assert port.adopt().types == []
