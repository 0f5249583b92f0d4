"""Which places are `Option`."""

import pytest

from support.facts import Analysed

ITEM = "class Item { public int Size; }"


@pytest.mark.parametrize(
    ("main", "optional"),
    [
        ("Item x = null;", True),
        ("Item x = new Item();", False),
        ("Item? x = new Item();", False),
        ("Item x = new Item(); x = null;", True),
        ("Item a = null; var x = a;", True),
        ("Item x = new Item(); Item a = x; a = null;", False),
        ("Item a = null; var x = a ?? new Item();", False),
        ("Item a = null; var x = a?.Size;", True),
        ("int? x = 1;", True),
        ("int? a = null; int x = a ?? 0;", False),
        ("object a = new Item(); var x = a as Item;", True),
        ("object a = new Item(); var x = (Item)a;", False),
        ("var x = new List<Item>().FirstOrDefault();", True),
        ("var x = new List<Item>().First();", False),
        ("var x = new List<int>().FirstOrDefault();", False),
    ],
)
def test_a_local_is_optional_only_if_null_can_reach_it(main, optional):
    assert Analysed(main, types=ITEM).shape("x").optional == optional


@pytest.mark.parametrize(("argument", "optional"), [("null", True), ("new Item()", False)])
def test_null_flows_through_parameters_and_results(argument, optional):
    facts = Analysed(f"var x = Pass({argument});", "static Item Pass(Item given) => given;", ITEM)
    assert [facts.shape(name).optional for name in ("given", "Pass", "x")] == [optional] * 3


@pytest.mark.parametrize(("written", "optional"), [("string?", True), ("string", False)])
def test_a_signature_keeps_its_annotation(written, optional):
    assert Analysed('Take("a");', f"static void Take({written} given) {{ }}").shape("given").optional == optional


def test_a_null_element_makes_the_elements_optional_but_not_the_list():
    shape = Analysed("var x = new List<Item>(); x.Add(null);", types=ITEM).shape("x")
    assert (shape.optional, shape.arguments[0].optional) == (False, True)


@pytest.mark.parametrize(("use", "optional"), [("x[0] == null", True), ("x[0].Length", False)])
def test_unset_strings_are_optional_only_where_null_is_looked_for(use, optional):
    facts = Analysed(f"var x = new string[2]; Console.WriteLine({use});")
    assert facts.shape("x").arguments[0].optional == optional


@pytest.mark.parametrize(("initializer", "optional"), [("", True), ("= new Item()", False)])
def test_an_unset_object_field_is_optional(initializer, optional):
    facts = Analysed("new Box();", types=f"{ITEM} class Box {{ public Item Content {initializer}; }}")
    assert facts.shape("Content").optional == optional


@pytest.mark.parametrize(
    ("reaction", "optional"), [("return 0;", True), ('throw new ArgumentNullException("given");', False)]
)
def test_an_uncalled_method_takes_null_unless_it_only_refuses_it(reaction, optional):
    members = f"public static int Size(Item given) {{ if (given == null) {reaction} return given.Size; }}"
    assert Analysed(members=members, types=ITEM).shape("given").optional == optional


def test_the_reason_tells_a_written_null_from_an_unset_field():
    facts = Analysed("Item x = null; new Box();", types=ITEM + "class Box { public Item Content; }")
    assert facts.shape("x").null.root.reason == "null can flow into it"
    assert facts.shape("Content").null.root.reason == "it starts out null"


def test_conventions_make_one_parameter_optional():
    conventions = {"members": {"Sample.Take": {"parameters": {"first": "Option<&str>"}}}}
    facts = Analysed('Take("a", "b");', "static void Take(string first, string second) { }", conventions=conventions)
    assert (facts.shape("first").optional, facts.shape("second").optional) == (True, False)
