"""Every example of the catalogue binds without a gap, and to its own entry."""

import pytest

from autoclaude.catalogue.loader import load
from autoclaude.csharp import bound as b
from support.binding import body, nodes

# The binder has a node of its own for each of these.
SPELLED_OUT = {
    "decimal.operator +(decimal)",
    "List<T>.implicit List<T>(T[])",
    "Span<T>.implicit Span<T>(T[])",
    "string.implicit ReadOnlySpan<char>(string)",
}
# These take a class, which an example cannot declare. `tests/programs/kinds/` has one.
SPELLED_OUT |= {f"static RuntimeEnumerator.Of<T>(Func<bool>, Func<T>{more})" for more in ("", ", Action")}


def reaches(entry):
    example = body(entry.example)
    if entry.kind == "constructor" and entry.note in {each.note for each in nodes(example, b.Collection) if each.note}:
        return True
    return any(entry in (call.entry, *call.variants) for call in nodes(example, b.LibraryCall))


@pytest.mark.parametrize("area", load().areas, ids=lambda area: area.name)
def test_each_example_binds_to_its_entry(area):
    assert {entry.id for entry in area.entries if not reaches(entry)} <= SPELLED_OUT
