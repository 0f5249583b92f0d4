"""The `dotnet` module compiles cleanly however it is cut, and gives .NET's answers."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from autoclaude.catalogue.loader import load
from autoclaude.resources import GRAMMARS
from autoclaude.rust.crates import outside_traits
from autoclaude.rust.support import SupportLibrary, support_module
from support.rustc import compiled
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


def printed_by(*command, stdin=""):
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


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


def test_the_whole_module_and_each_areas_part_pass_clippy_and_rustfmt(library, tmp_path):
    parts = {f"for_{area.name}": support_module(rust_of(area)) for area in load().areas}
    members = [member.name for item in library.items for member in item.members or ()]
    everything = [f"dotnet::{name}" for name in library.names] + [f"x.{name}()" for name in members]
    parts["whole"] = support_module(everything)
    parts = {name: part for name, part in sorted(parts.items()) if part.text}
    main = "".join(f"mod {name};\n" for name in parts) + "\nfn main() {}\n"
    write_sources(tmp_path, main=main, **{name: part.text for name, part in parts.items()})

    crates = {name for part in parts.values() for name in part.crates}
    root, only_check = tmp_path / "src/main.rs", ("--emit=metadata", "--out-dir", tmp_path)
    compiled(root, *only_check, "--deny=warnings", "--deny=unsafe_code", compiler="clippy-driver", crates=crates)
    printed_by(require("rustfmt"), "--edition=2024", "--check", root)
    # Many crates that a port goes into are of the edition before.
    root.write_text("mod whole;\n\nfn main() {}\n")
    compiled(root, *only_check, edition=2021, crates=crates)


def test_helpers_give_the_answers_recorded_from_dotnet(tmp_path):
    replay = (HELPERS / "replay.rs").read_text(encoding="utf-8")
    recorded = (HELPERS / "cases.tsv").read_text(encoding="utf-8")
    support = support_module([replay])
    write_sources(tmp_path, main=replay, dotnet=support.text)

    compiled(tmp_path / "src/main.rs", "-o", tmp_path / "program", crates=support.crates)
    answers = printed_by(tmp_path / "program", stdin=recorded).split("\n")

    cases = zip(recorded.split("\n"), answers, strict=True)
    assert [(case, answer) for case, answer in cases if case.rpartition("\t")[2] != answer] == []


@pytest.mark.parametrize("name", sorted(path.stem for path in BEHAVIOUR.glob("*.rs")))
def test_rust_tests_pass_with_only_the_part_that_they_reach(tmp_path, name):
    tests = (BEHAVIOUR / f"{name}.rs").read_text(encoding="utf-8")
    support = support_module([tests])
    write_sources(tmp_path, lib="#![deny(warnings)]\nmod dotnet;\nmod tests;\n", tests=tests, dotnet=support.text)

    compiled(tmp_path / "src/lib.rs", "--test", "-o", tmp_path / "program", crates=support.crates)

    assert f"ok. {tests.count('#[test]')} passed" in printed_by(tmp_path / "program", "--quiet")
