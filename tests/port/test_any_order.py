"""Members accepted one at a time, in any order, add up to what `convert` writes."""

import random
from contextlib import closing
from pathlib import Path

import pytest

from autoclaude.workspace import Workspace
from support.porting import accept, cargo, snapshot, write_files
from support.tools import require

LADDER = Path(__file__).parents[1] / "programs" / "ladder"
PROGRAMS = ["effects/bank_transfers", "effects/folder_tree", "types/discount_rules", "types/payroll_hierarchy"]
WAREHOUSE = Path(__file__).parents[2] / "examples" / "warehouse"


def workspace_of(program, folder):
    if program == "warehouse":
        files = {file.name: file.read_bytes() for file in WAREHOUSE.glob("*.cs*")}
        expected = WAREHOUSE / "expected-output.txt"
    else:
        files, expected = {"Program.cs": (LADDER / f"{program}.cs").read_bytes()}, LADDER / f"{program}.out"
    Workspace.initialise(write_files(folder, files), None, [])
    return folder, expected.read_text(encoding="utf-8")


@pytest.mark.parametrize(("program", "seed"), [*((program, 1) for program in PROGRAMS), ("warehouse", 2)])
def test_members_accepted_in_any_order_make_the_converted_program(tmp_path, program, seed):
    whole, expected = workspace_of(program, tmp_path / "whole" / "port")
    piecemeal, _ = workspace_of(program, tmp_path / "piecemeal" / "port")
    with closing(Workspace(whole)) as workspace:
        assert workspace.porting.convert([]).gaps == []
        again = workspace.porting.convert([])
        assert (again.files, again.kept) == ([], [])
        members = workspace.porting.status().members
    random.Random(seed).shuffle(members)

    with closing(Workspace(piecemeal)) as lasting:
        for member in members:
            # A new workspace analyses again under the pins so far. A lasting one, like an editor's, need not.
            with closing(Workspace(piecemeal)) as new:
                plan = accept(new if seed % 2 else lasting, piecemeal / member.file, member.name)
            assert plan.conflicts == []
        assert {member.state for member in lasting.porting.status().members} == {"ported"}

    ported, converted = snapshot(piecemeal / "rust"), snapshot(whole / "rust")
    assert ported.keys() == converted.keys()
    for name in ported.keys() - {"src/dotnet.rs"}:
        assert ported[name].decode() == converted[name].decode()
    assert cargo(require("cargo"), piecemeal / "rust", "run", "--quiet") == expected


@pytest.mark.parametrize("program", [*PROGRAMS, "warehouse"])
def test_a_skeleton_compiles(tmp_path, program):
    folder, _ = workspace_of(program, tmp_path / "port")
    with closing(Workspace(folder)) as workspace:
        assert workspace.porting.convert([], skeleton=True).stubs
    cargo(require("cargo"), folder / "rust", "check", "--quiet")


@pytest.mark.parametrize("program", ["effects/lru_cache", "types/payroll_hierarchy", "warehouse"])
def test_the_entry_point_may_be_ported_first(tmp_path, program):
    folder, _ = workspace_of(program, tmp_path / "port")
    with closing(Workspace(folder)) as workspace:
        [main] = [member for member in workspace.porting.status().members if ".Main(" in member.name]
        accept(workspace, folder / main.file, main.name)
        assert "pending" in {member.state for member in workspace.porting.status().members}
    cargo(require("cargo"), folder / "rust", "check", "--quiet")


@pytest.mark.parametrize("program", ["effects/bank_transfers", "types/payroll_hierarchy", "warehouse"])
def test_the_crate_compiles_after_each_member(tmp_path, program):
    folder, _ = workspace_of(program, tmp_path / "port")
    with closing(Workspace(folder)) as workspace:
        members = workspace.porting.status().members
        for member in random.Random(3).sample(members, 6):
            accept(workspace, folder / member.file, member.name)
            cargo(require("cargo"), folder / "rust", "check", "--quiet")
