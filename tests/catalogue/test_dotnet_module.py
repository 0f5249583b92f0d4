"""The `dotnet` module compiles cleanly however it is cut, and gives .NET's answers."""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import tomlkit

from autoclaude.catalogue.loader import load
from autoclaude.resources import GRAMMARS
from autoclaude.rust.crates import dependency, outside_traits
from autoclaude.rust.support import SupportLibrary, support_module
from support.tools import require

HELPERS = Path(__file__).parent / "helpers"
BEHAVIOUR = Path(__file__).parent / "behaviour"


def rust_of(area):
    """Everything in the area that can end up in a user's crate."""
    texts = [value for declared in area.types for value in vars(declared).values() if isinstance(value, str)]
    for entry in area.entries:
        texts += filter(None, (entry.rust, entry.rust_mut, entry.with_nulls, entry.set, entry.fallible))
    return texts


@pytest.fixture(scope="module")
def library():
    return SupportLibrary(GRAMMARS / "dotnet")


@pytest.fixture(scope="module")
def cargo(tmp_path_factory):
    program, target = require("cargo"), tmp_path_factory.mktemp("target")

    def run(crate, crates, *arguments, stdin="", edition="2024"):
        manifest = {
            "package": {"name": "sample", "edition": edition},
            "dependencies": {name: dependency(name) for name in sorted(crates)},
        }
        (crate / "Cargo.toml").write_text(tomlkit.dumps(manifest))
        environment = {"CARGO_TARGET_DIR": str(target), **os.environ}
        done = subprocess.run(
            [program, *arguments], cwd=crate, env=environment, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def write_sources(crate, **sources):
    (crate / "src").mkdir()
    for name, text in sources.items():
        (crate / "src" / f"{name}.rs").write_text(text, encoding="utf-8")


def test_every_name_that_the_catalogue_uses_exists(library):
    used = {name for area in load().areas for name in re.findall(r"dotnet::(\w+)", " ".join(rust_of(area)))}
    assert used - library.names == set()


def test_a_method_name_identifies_one_trait(library):
    traits = [item for item in library.items if item.trait in item.defines]
    names = Counter([member.name for item in traits for member in item.members if member.is_method])
    names.update(list(outside_traits()))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_whole_module_and_each_areas_part_pass_clippy_and_rustfmt(cargo, library, tmp_path):
    parts = {f"for_{area.name}": support_module(rust_of(area)) for area in load().areas}
    members = [member.name for item in library.items for member in item.members or ()]
    everything = [f"dotnet::{name}" for name in library.names] + [f"x.{name}()" for name in members]
    parts["whole"] = support_module(everything)
    parts = {name: part for name, part in sorted(parts.items()) if part.text}
    main = "".join(f"mod {name};\n" for name in parts) + "\nfn main() {}\n"
    write_sources(tmp_path, main=main, **{name: part.text for name, part in parts.items()})

    crates = {name for part in parts.values() for name in part.crates}
    cargo(tmp_path, crates, "clippy", "--quiet", "--", "--deny=warnings", "--deny=unsafe_code")
    cargo(tmp_path, crates, "fmt", "--check")
    # Many crates that a port goes into are of the edition before.
    (tmp_path / "src/main.rs").write_text("mod whole;\n\nfn main() {}\n")
    cargo(tmp_path, crates, "check", "--quiet", edition="2021")


def test_helpers_give_the_answers_recorded_from_dotnet(cargo, tmp_path):
    replay = (HELPERS / "replay.rs").read_text(encoding="utf-8")
    recorded = (HELPERS / "cases.tsv").read_text(encoding="utf-8")
    support = support_module([replay])
    write_sources(tmp_path, main=replay, dotnet=support.text)

    answers = cargo(tmp_path, support.crates, "run", "--quiet", stdin=recorded).split("\n")

    cases = zip(recorded.split("\n"), answers, strict=True)
    assert [(case, answer) for case, answer in cases if case.rpartition("\t")[2] != answer] == []


@pytest.mark.parametrize("name", sorted(path.stem for path in BEHAVIOUR.glob("*.rs")))
def test_rust_tests_pass_with_only_the_part_that_they_reach(cargo, tmp_path, name):
    tests = (BEHAVIOUR / f"{name}.rs").read_text(encoding="utf-8")
    support = support_module([tests])
    write_sources(tmp_path, lib="#![deny(warnings)]\nmod dotnet;\nmod tests;\n", tests=tests, dotnet=support.text)

    assert f"ok. {tests.count('#[test]')} passed" in cargo(tmp_path, support.crates, "test", "--quiet", "--lib")
