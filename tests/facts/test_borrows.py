"""How parameters and receivers are passed, and which locals borrow."""

import pytest

from support.facts import Analysed

ITEM = "class Item { public int Size; }"


@pytest.mark.parametrize(
    ("members", "mode"),
    [
        ("static int Run(List<int> x) => x.Count;", "ref"),
        ("static void Run(List<int> x) => x.Add(1);", "mut"),
        ("static void Run(List<int> x) => Fill(x); static void Fill(List<int> y) => y.Add(1);", "mut"),
        ("static int Run(List<int> x) => Count(x); static int Count(List<int> y) => y.Count;", "ref"),
        ("static void Run(Item x) { x.Size++; }", "mut"),
        ("static void Run(List<Item> all, Item x) => all.Add(x);", "own"),
        ("static void Run(List<int> all, Item x) => all.Add(x.Size);", "ref"),
        ("static int Run(Item x) { x = new Item(); return x.Size; }", "own"),
        ("static int Run(int x) => x;", "own"),
        ("static void Run(ref int x) { x++; }", "mut"),
        ("static void Run(out int x) { x = 1; }", "mut"),
        ("static void Run(List<string> all, string x) => all.Add(x);", "ref"),
    ],
)
def test_a_parameter_is_passed_as_weakly_as_its_use_allows(members, mode):
    facts = Analysed(members=members, types=ITEM)
    assert facts.borrows.mode(facts.variable("x")) == mode


def receiver_mode(facts, name):
    return facts.borrows.mode(facts.outline.this[facts.method(name)])


def test_a_receiver_is_mutable_only_if_the_method_changes_it():
    facts = Analysed(types="class Tally { int n; int Get() => n; void Bump() { n++; } void Again() { Bump(); } }")
    assert [receiver_mode(facts, name) for name in ("Get", "Bump", "Again")] == ["ref", "mut", "mut"]


@pytest.mark.parametrize(("step", "mode"), [("n++;", "mut"), ("Console.Write(n);", "ref")])
def test_all_implementations_have_one_signature(step, mode):
    types = f"""interface IJob {{ void Run(); }}
        class Idle : IJob {{ public void Run() {{ }} }}
        class Busy : IJob {{ int n; public void Run() {{ {step} }} }}"""
    facts = Analysed(types=types)
    assert {receiver_mode(facts, f"{owner}.Run") for owner in ("IJob", "Idle", "Busy")} == {mode}


def test_a_shared_object_is_changed_through_a_plain_reference():
    conventions = {"types": {"Item": {"ownership": "shared"}}}
    facts = Analysed(members="static void Run(Item x) { x.Size++; }", types=ITEM, conventions=conventions)
    assert facts.borrows.mode(facts.variable("x")) == "ref"


def test_conventions_take_one_parameter_by_value():
    conventions = {"members": {"Sample.Run": {"parameters": {"x": "Item"}}}}
    facts = Analysed(members="static int Run(Item x, Item y) => x.Size + y.Size;", types=ITEM, conventions=conventions)
    assert [facts.borrows.mode(facts.variable(name)) for name in "xy"] == ["own", "ref"]


@pytest.mark.parametrize(
    ("code", "borrows"),
    [
        ("var x = all[0]; Console.Write(x.Size);", True),
        ("var x = all[0]; all.Clear(); Console.Write(x.Size);", False),
        ("var x = all[0]; x = all[1]; Console.Write(x.Size);", False),
        ("foreach (var x in all) Console.Write(x.Size);", True),
        ("foreach (var x in all.ToList()) Console.Write(x.Size);", False),
    ],
)
def test_a_local_borrows_while_its_source_stays_put(code, borrows):
    facts = Analysed(members=f"static void Run(List<Item> all) {{ {code} }}", types=ITEM)
    assert (facts.variable("x") in facts.usage.borrowing) == borrows


@pytest.mark.parametrize(("result", "fluent"), [("this", True), ("new Builder()", False)])
def test_a_method_that_returns_its_receiver_is_fluent(result, fluent):
    facts = Analysed(types=f"class Builder {{ int n; public Builder Add() {{ n++; return {result}; }} }}")
    assert facts.borrows.is_fluent(facts.method("Add")) == fluent


def test_only_a_method_that_hands_this_on_takes_the_handle():
    types = """class Node {
        Node next;
        public void Link(Node other) { other.next = this; }
        public bool End() => next == null; }"""
    facts = Analysed(types=types)
    assert [facts.borrows.takes_handle(facts.method(name)) for name in ("Link", "End")] == [True, False]
