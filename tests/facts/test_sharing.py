"""Which objects are behind `Rc`, and why."""

import pytest

from support.facts import Analysed

ITEM = "class Item { public int Size; public void Grow() { Size++; } }"
DATA = "class Item { public int Size; }"
SHELF = "class Shelf { public List<Item> Items = new(); public void Put(Item item) { Items.Add(item); } }"
TWO_NAMES = "var a = new Item(); var c = a; c.Grow(); a.Grow(); Console.WriteLine(c.Size);"
STORED = "var s = new Shelf(); var a = new Item(); s.Put(a); a.Grow(); Console.WriteLine(s.Items[0].Size);"


@pytest.mark.parametrize(
    ("main", "reason"),
    [
        (TWO_NAMES, "held under two names and changed in Sample.Main"),
        ("var a = new Item(); Console.WriteLine(a == new Item());", "compared by identity"),
        ("var seen = new HashSet<Item>(); seen.Add(new Item());", "compared by identity"),
        ("object a = new Item();", "held as an object"),
    ],
)
def test_a_shared_class_says_why(main, reason):
    assert Analysed(main, types=ITEM + SHELF).why_shared("Item") == reason


@pytest.mark.parametrize(
    "main",
    [
        "var a = new Item(); var c = a; Console.WriteLine(a.Size + c.Size);",
        "var a = new Item(); var c = a; c.Grow(); Console.WriteLine(c.Size);",
        "var s = new Shelf(); var a = new Item(); a.Grow(); s.Put(a);",
        "var s = new Shelf(); s.Put(new Item()); foreach (var each in s.Items) each.Grow();",
        "var s = new Shelf(); s.Put(new Item()); s.Items[0].Grow();",
        "var a = new Item(); Console.WriteLine(a == null);",
    ],
)
def test_a_class_stays_a_value_if_no_copy_could_miss_a_change(main):
    assert Analysed(main, types=ITEM + SHELF).why_shared("Item") is None


def test_the_reason_names_the_code_that_stores_the_object():
    assert "in Shelf." in Analysed(STORED, types=ITEM + SHELF).why_shared("Item")


@pytest.mark.parametrize(("types", "shared"), [(ITEM, True), (DATA, False)])
def test_an_uncalled_method_may_be_called_from_outside(types, shared):
    main = "var s = new Shelf(); var a = new Item(); s.Put(a); Console.WriteLine(a.Size);"
    assert Analysed(main, types=types + SHELF).shape("a").shared == shared


def test_only_the_changed_class_is_shared_and_not_what_holds_it():
    facts = Analysed(STORED, types=ITEM + SHELF)
    assert facts.why_shared("Item") == "stored in Shelf.Items and changed in Item.Grow"
    assert (facts.why_shared("Shelf"), facts.shape("Items").shared) == (None, False)


def test_a_struct_is_copied():
    assert not Analysed(TWO_NAMES, types=ITEM.replace("class", "struct")).shape("a").shared


@pytest.mark.parametrize(("second", "shared"), [("a", True), ("a.ToList()", False)])
def test_a_list_under_two_names(second, shared):
    main = (
        f"var a = new List<int>(); var c = {second}; a.Add(1); Console.WriteLine(c.Count); var other = new List<int>();"
    )
    facts = Analysed(main)
    assert (facts.shape("a").shared, facts.shape("other").shared) == (shared, False)


@pytest.mark.parametrize(
    ("link", "reason"), [("Node Next", "it refers to its own kind"), ("List<Node> Children = new()", None)]
)
def test_a_class_that_contains_itself_is_shared(link, reason):
    assert Analysed("new Node();", types=f"class Node {{ public {link}; }}").why_shared("Node") == reason


@pytest.mark.parametrize(("step", "shared"), [("a.Size++", True), ("Console.WriteLine(a.Size)", False)])
def test_what_a_stored_closure_changes_is_shared(step, shared):
    main = f"var a = new Item(); var all = new List<Action>(); all.Add(() => {step}); all[0](); Console.Write(a.Size);"
    assert Analysed(main, types=DATA).shape("a").shared == shared


def test_only_the_changed_fields_of_a_shared_class_are_cells():
    facts = Analysed(TWO_NAMES, types=ITEM.replace("public int Size;", "public int Size; public int Id = 1;"))
    assert facts.sharing.cells == {facts.field("Size")}


def test_conventions_share_a_class():
    facts = Analysed("new Item();", types=ITEM, conventions={"types": {"Item": {"ownership": "shared"}}})
    assert facts.why_shared("Item") == "the conventions say so"


def test_conventions_keep_a_value_and_the_conflict_is_recorded():
    facts = Analysed(TWO_NAMES, types=ITEM, conventions={"types": {"Item": {"ownership": "value"}}})
    assert facts.why_shared("Item") is None
    assert list(facts.sharing.conflicts.values()) == ["held under two names and changed in Sample.Main"]


@pytest.mark.parametrize(
    ("main", "threaded"),
    [("var a = new Item(); lock (a) { }", True), ("new Thread(() => { }).Start();", True), (TWO_NAMES, False)],
)
def test_locks_and_threads_call_for_arc(main, threaded):
    assert Analysed(main, types=ITEM).threaded == threaded
