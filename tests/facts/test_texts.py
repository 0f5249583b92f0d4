"""Which strings are `&'static str`, and whether surrogates can occur."""

import pytest

from support.facts import Analysed


@pytest.mark.parametrize(
    ("main", "literal"),
    [
        ('var x = "a";', True),
        ('var x = "a"; x = "b";', True),
        ('var x = n > 0 ? "a" : "b";', True),
        ('var x = n > 0 ? "a" : $"{n}";', False),
        ('var x = "a"; x += "b";', False),
        ('var x = "a".ToUpper();', False),
        ('var x = "a"; x = null;', False),
        ('var x = "a"; var y = x; y = n.ToString();', True),
    ],
)
def test_a_string_is_literal_only_if_nothing_else_reaches_it(main, literal):
    assert Analysed(f"int n = 1; {main}").shape("x").is_literal == literal


@pytest.mark.parametrize(("step", "literal"), [('x[0] = "c";', True), ("x[0] = x[1].Trim();", False)])
def test_the_elements_of_an_array_are_literal_together(step, literal):
    assert Analysed(f'var x = new[] {{ "a", "b" }}; {step}').shape("x").arguments[0].is_literal == literal


@pytest.mark.parametrize(("access", "literal"), [("private", True), ("public", False)])
def test_other_types_see_only_owned_strings(access, literal):
    facts = Analysed(members=f'{access} static string Name() => "a"; {access} static string title = "b";')
    assert [facts.shape(name).is_literal for name in ("Name", "title")] == [literal, literal]


@pytest.mark.parametrize(
    ("main", "surrogates"),
    [
        (r'Console.Write("caf\u00e9");', False),
        (r'Console.Write("\U0001F600");', True),
        (r"Console.Write('\ud83d');", True),
        ("Console.Write(Console.ReadLine());", True),
        ("int n = 65; Console.Write((char)n);", True),
        ("Console.Write((char)65);", False),
    ],
)
def test_surrogates_are_ruled_out_only_if_all_text_is_known(main, surrogates):
    assert Analysed(main).has_surrogates == surrogates
