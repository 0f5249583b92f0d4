import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.learn.adoption.reports import OneSided
from support.porting import edit

HEADER = ["Grid.Meter.Header(int)"]


def test_a_wrong_constant_comes_first_and_idiom_is_no_difference(port):
    port.adopt()
    first, *others = port.pairs().values()
    assert (first.rust_item, first.only_csharp.constants, first.only_rust.constants) == (
        "Meter::header",
        ("0x4C",),
        ("0x4D",),
    )
    assert {(pair.only_csharp, pair.only_rust) for pair in others} == {(OneSided(), OneSided())}


def test_a_missing_throw_a_missing_call_and_another_value_are_shown(port):
    edit(
        port.meter_cs,
        "=> units * 17 + 5",
        '=> units > 99 ? throw new Exception("many") : Header(units) * 17 + 5',
    )
    edit(port.meter_rs, "Triple = 3", "Triple = 2")
    port.adopt()
    pairs = port.pairs()
    assert pairs["Cost"].only_csharp == OneSided(("Header",), ("99",), ('throw new Exception("many")',))
    assert (pairs["Phase"].only_csharp.constants, pairs["Phase"].only_rust.constants) == (
        ("Triple = 3",),
        ("Triple = 2",),
    )


def test_another_operator_is_shown_and_never_recalled(port):
    edit(port.meter_rs, "5 + 17 * units", "5 - 17 * units")
    edit(port.meter_rs, "sample > 9000.0", "sample >= 9000.0")
    assert port.adopt().segments == 3
    pairs = port.pairs()
    assert (pairs["Cost"].only_csharp.operators, pairs["Cost"].only_rust.operators) == (("+",), ("-",))
    assert (pairs["Peak"].only_csharp.operators, pairs["Peak"].only_rust.operators) == ((">",), (">=",))


@pytest.mark.parametrize(("side", "old", "new"), [("meter_cs", "0x4C", "0x4E"), ("meter_rs", "0x4D", "0x4F")])
def test_a_mark_lapses_when_either_side_changes(port, side, old, new):
    port.adopt()
    port.workspace.adopting.mark(HEADER, "different", "a new format")
    edit(getattr(port, side), old, f"/* the tag */ {old}")
    *_, last = port.pairs().values()
    assert (last.member, last.mark, last.reason) == (HEADER[0], "different", "a new format")
    edit(getattr(port, side), old, new)
    first, *_ = port.pairs().values()
    assert (first.member, first.mark, first.lapsed) == (HEADER[0], None, "different")


def test_marks_need_a_link_and_a_difference_needs_a_reason(port):
    port.adopt()
    with pytest.raises(AutoClaudeError, match="needs its reason"):
        port.workspace.adopting.mark(HEADER, "different")
    with pytest.raises(AutoClaudeError, match="None of that is linked"):
        port.workspace.adopting.mark(["Grid.Meter.Lowest(double, double)"], "reviewed")
