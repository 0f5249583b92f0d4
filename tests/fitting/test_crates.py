"""New Rust fits the crate that it goes in."""

from pathlib import PurePosixPath

import pytest

from autoclaude.port.files import Files
from autoclaude.port.layout import Blueprint, Layout
from support.fitting import MANIFEST, HalfPort
from support.porting import csproj, run, snapshot, write_files

ENGINE = """\
using System;
using System.Collections.Generic;
namespace Shop;
public class Engine
{
    private int mSpeed;
    public int Speed() => mSpeed;
    public void Start() { if (mSpeed > 0) throw new InvalidOperationException("running"); mSpeed = 1; }
    public void Stop() { if (mSpeed == 0) throw new InvalidOperationException("stopped"); mSpeed = 0; }
    public string Describe() => "engine";
    public List<string> Parts() => new List<string> { Describe(), $"at {Speed()}" };
    public void Shout() => Console.WriteLine("hey");
}
"""
GAUGE = """\
namespace Shop;
public class Gauge
{
    public string Unit = "rpm";
    public int Read(Engine engine) => engine.Speed();
}
"""
CRATE = {
    "src/lib.rs": "#![no_std]\n\nextern crate alloc;\n\nmod motor;\n\npub mod prelude {\n"
    "    pub use crate::motor::{Fault, Motor};\n    pub(crate) use alloc::{string::String, vec::Vec};\n}\n",
    "src/motor/mod.rs": "use crate::prelude::*;\n\nmod text;\n\n"
    "#[derive(Debug)]\npub enum Fault { Other(String) }\npub type Result<T> = core::result::Result<T, Fault>;\n\n"
    "pub struct Motor { speed: u32 }\n\nimpl Motor {\n    pub fn speed(&self) -> u32 { self.speed }\n\n"
    "    pub fn start(&mut self) -> Result<()> { self.speed = 1; Ok(()) }\n}\n",
    "src/motor/text.rs": "use crate::prelude::*;\n\nimpl Motor {\n"
    '    pub fn describe(&self) -> &\'static str { "engine" }\n}\n',
}
LINKS = "Shop.Engine Motor\nEngine.Speed Motor::speed\nEngine.Start Motor::start\nEngine.Describe Motor::describe"


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    csharp = {"Shop/Cars/Engine.cs": ENGINE, "Shop/Cars/Gauge.cs": GAUGE}
    port = HalfPort(tmp_path_factory.mktemp("cars"), csharp, CRATE, LINKS)
    return port, port.run("convert")


def test_a_member_goes_to_the_file_of_its_linked_neighbours(converted):
    port, _ = converted
    port.has("src/motor/text.rs", "pub fn parts(&self) -> Vec<String>")
    port.has("src/motor/mod.rs", "pub fn stop(&mut self) -> Result<()>")
    assert sorted(snapshot(port.rust)) == ["Cargo.toml", "src/lib.rs", "src/motor/gauge.rs", *list(CRATE)[1:]]


def test_it_uses_their_error_type_and_prelude(converted):
    port, _ = converted
    port.has("src/motor/mod.rs", 'return Err(Fault::Other("stopped".to_string()));')
    assert "use crate::prelude::*;" in port.text("src/motor/gauge.rs")
    assert "Motor;" not in port.text("src/motor/gauge.rs")
    assert "string::String" not in port.text("src/motor/text.rs")


def test_no_std_is_honoured(converted):
    port, report = converted
    assert [gap["construct"] for gap in report["gaps"]] == ["println! in a no_std crate"]
    assert port.text("Cargo.toml") == MANIFEST
    port.check()


BIG = "namespace Shop;\npublic static class Big\n{\n    public static System.Numerics.BigInteger Of(int n) => n;\n}\n"
WORKSPACE = '[workspace]\nmembers = ["crates/*"]\n\n[workspace.dependencies]\nnum-bigint = "0.4" # ours\n'


def test_a_crate_goes_into_their_manifest_only_by_leave_and_is_inherited(tmp_path):
    member = MANIFEST.replace("shop", "retail-core") + 'license = "MIT"\n'
    rust = {"Cargo.toml": WORKSPACE, "crates/core/Cargo.toml": member, "crates/core/src/lib.rs": ""}
    port = HalfPort(tmp_path, {"Shop/Big.cs": BIG}, rust, "", '[crates]\nShop = "retail-core"\n')
    line = "rust/crates/core/Cargo.toml: num-bigint = { workspace = true }"
    assert line in run(port.folder, "convert").stdout
    assert (port.text("Cargo.toml"), port.text("crates/core/Cargo.toml")) == (WORKSPACE, member)
    port.has("crates/core/src/big.rs", "pub fn of(n: i32) -> BigInt")
    assert [each["name"] for each in port.run("convert")["new_crates"]] == ["num-bigint"]
    report = port.run("convert", "--add-crates")
    assert (report["new_crates"], report["files"]) == ([], ["rust/crates/core/Cargo.toml"])
    assert port.text("crates/core/Cargo.toml") == member + "\n[dependencies]\nnum-bigint = { workspace = true }\n"


TESTS = """\
using Xunit;
namespace Shop.Tests;
public class EngineTests
{
    [Fact]
    public void Starts() { var engine = new Engine(); engine.Start(); Assert.Equal(1, engine.Speed()); }
}
"""


def test_converted_tests_call_their_signatures_by_public_paths(tmp_path):
    csharp = {"Shop/Engine.cs": ENGINE, "Tests/Tests.csproj": csproj("Shop"), "Tests/EngineTests.cs": TESTS}
    crate = CRATE | {
        "src/motor/mod.rs": CRATE["src/motor/mod.rs"].replace("pub struct", "#[derive(Default)]\npub struct")
    }
    port = HalfPort(tmp_path, csharp, crate, LINKS)
    assert port.run("convert", "Tests")["gaps"] == []
    port.has("tests/src/engine_tests.rs", "use shop::prelude::Motor;")
    assert {path: port.text(path) for path in crate} == crate
    assert "1 passed" in port.cargo("test", "--offline")


def test_a_crate_inside_an_outer_workspace_does_not_become_one(tmp_path):
    write_files(tmp_path, {"Cargo.toml": '[workspace]\nmembers = ["rust"]\n'})
    csharp = {"Shop/Engine.cs": ENGINE, "App/App.csproj": csproj("Shop"), "App/Gauge.cs": GAUGE}
    port = HalfPort(tmp_path, csharp, CRATE, LINKS)
    port.run("convert", "App")
    assert port.text("Cargo.toml") == MANIFEST
    port.cargo("check", "--offline", folder="app")
    port.cargo("check", "--offline")


def test_a_new_folder_follows_their_mod_rs_style(tmp_path):
    write_files(tmp_path, {"Cargo.toml": MANIFEST, **CRATE})
    layout = Layout(tmp_path, [Blueprint("Shop", {"a": PurePosixPath("Parts/Wheel.cs")})], Files(), {})
    assert layout.file_of(layout.crates["Shop"], ("parts",)) == tmp_path / "src/parts/mod.rs"


def test_getters_and_field_prefixes_follow_the_conventions(tmp_path):
    source = "public class Dial { private int mGain = 2; public int Gain => mGain; public int Twice() => Gain * 2; }"
    port = HalfPort(tmp_path, {"Shop/Dial.cs": source}, {}, "", 'getters = "get"\nfield_prefixes = ["m"]\n')
    port.run("convert")
    port.has("src/dial.rs", "pub fn get_gain(&self) -> i32 { self.gain }")
    port.has("src/dial.rs", "self.get_gain() * 2")
