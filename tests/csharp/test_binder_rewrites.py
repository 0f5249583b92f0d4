"""What the binder puts in the place of `ref` locals, library interfaces, ranges and misread patterns behaves alike."""

from pathlib import Path

import pytest

from autoclaude.csharp import bound as b
from support.binding import body, bound, nodes
from support.rustc import Converted

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.cs"))
RESOURCE = "class Resource : IDisposable { public void Dispose() { } }"


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_prints_what_dotnet_prints(program, tmp_path):
    source = program.read_text(encoding="utf-8")
    bound(source)
    assert Converted(tmp_path, source).output() == program.with_suffix(".out").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("statements", "gaps"),
    [
        ("ref int x = ref a[0]; x = ref a[1];", 2),
        ("ref int x = ref a[0]; a = [3];", 1),
        ("ref int x = ref a[0]; (a, _) = (new int[1], 0);", 1),
        ("ref int x = ref a[0]; Array.Resize(ref a, 9);", 1),
        ("Action swap = () => a = [3]; ref int x = ref a[0]; swap();", 1),
        ("a = [3]; { ref int x = ref a[0]; x++; } a = [4];", 0),
    ],
)
def test_a_ref_local_that_may_lose_its_place_is_a_gap(statements, gaps):
    assert len(nodes(body(f"int[] a = [1, 2]; {statements}", expected_gaps=["ref"] * gaps), b.Unknown)) == gaps


@pytest.mark.parametrize(
    ("source", "is_declared"),
    [
        (RESOURCE, False),
        (RESOURCE + "class Owner { System.IDisposable held = new Resource(); }", True),
        ("interface IChannel : IDisposable { }", True),
        ("class Owner { IDisposable held; }", False),
    ],
)
def test_idisposable_is_declared_only_where_workspace_types_are_held_as_one(source, is_declared):
    assert any(symbol.name == "IDisposable" for symbol in bound(source).types) == is_declared


def test_a_library_object_is_no_workspace_disposable():
    gap = "conversion from Stream to IDisposable"
    assert nodes(body("IDisposable held = new MemoryStream();", RESOURCE, [gap]), b.Unknown)
