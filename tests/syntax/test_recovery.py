"""A syntax error costs only the member that holds it."""

import random
import re

import pytest

from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse

FILE = """using System;

namespace Bank
{
    class Account
    {
        int balance = 0;

        int Before() => balance;

        [Obsolete]
        int Deposit(int amount)
        {
            if (amount > 0)
            {
                balance += Math.Min(amount, 100);
            }
            Console.WriteLine("done");
            return balance;
        }

        int After()
        {
            return 1;
        }

        public int Limit { get; private set; }
    }

    class Other
    {
        void Last() { }
    }
}
"""
DEPOSIT = "Bank.Account.Deposit(int)"


def damage(text, original=FILE):
    """The names of the broken members, after checking that all the others are exactly as they were."""
    outline = members(parse(text))
    sound = {(m.name, m.fingerprint) for m in outline if not m.broken}
    before = {(m.name, m.fingerprint) for m in members(parse(original))}
    assert sound <= before
    assert len(outline) == len(before)
    return [m.name for m in outline if m.broken]


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("100);\n            }", "100);", DEPOSIT),
        ("return balance;\n        }", "return balance;", DEPOSIT),
        ("> 0)\n            {", "> 0)", DEPOSIT),
        ("amount)\n        {", "amount)", DEPOSIT),
        ('"done");', '"done);', DEPOSIT),
        ("return balance;", "return balance; } }", DEPOSIT),
        ("[Obsolete]", "[Obsolete(,)]", DEPOSIT),
        ("(int amount)", "(int amount,", "Bank.Account.Deposit()"),
        ("=> balance;", "=> balance", "Bank.Account.Before()"),
        ("{ get; private set; }", "get; private set; }", "Bank.Account.Limit"),
        ("balance = 0;", "balance = ;", "Bank.Account"),
        ("balance = 0;", "balance = 0", "Bank.Account"),
        ("class Account", "class Account :", "Bank.Account"),
        ("Account\n    {", "Account", "Bank.Account"),
        ("set; }\n    }", "set; }", "Bank.Account"),
        ("{ }\n    }\n}\n", "{ }", "Bank.Other"),
    ],
)
@pytest.mark.parametrize("indent", ["    ", "\t"])
def test_one_member_is_broken(old, new, broken, indent):
    assert old in FILE
    assert damage(FILE.replace(old, new).replace("    ", indent)) == [broken]


def test_random_slips_in_a_body_stay_there():
    generator = random.Random(7)
    tokens = list(re.compile(r"\w+|\S").finditer(FILE, FILE.index("if (amount"), FILE.index("}\n\n        int After")))
    broken = []
    for _ in range(300):
        token = generator.choice(tokens)
        text = (
            FILE[: token.start()]
            + generator.choice(["", "{", "}", "(", ")", "[", '"', "if (", "=", "."])
            + FILE[token.end() :]
        )
        if parse(text).errors:
            broken += damage(text)
    assert set(broken) == {DEPOSIT}


def test_without_indentation_modifiers_show_where_members_start():
    text = "class A { public void F() { if (a) { G(); } } public void G() { } private int H() => 1; }"
    assert damage(text.replace("G(); }", "G();"), text) == ["A.F()"]


def test_broken_top_level_statements_spare_the_types():
    text = "using System;\nif (a) {\n    F();\n}\nclass A\n{\n    void G() { }\n}\n"
    assert damage(text.replace("F();\n}", "F(;"), text) == ["Program.Main()"]


@pytest.mark.parametrize("stray", ["}", ")", "\0\0"])
def test_stray_signs_after_the_types_cost_nothing(stray):
    assert damage(FILE + stray) == []


def test_an_edit_inside_a_broken_member_changes_its_fingerprint():
    one, other = (members(parse(f"class A {{ void F() {{ {call}( }} }}"))[1] for call in "GH")
    assert one.broken
    assert one.fingerprint.exact != other.fingerprint.exact


def test_every_prefix_of_a_file_has_an_outline_inside_it():
    for size in range(len(FILE)):
        outline = members(parse(FILE[:size]))
        assert all(0 <= member.start < member.end <= size and member.fingerprint for member in outline)
        if size > FILE.index("[Obsolete]"):
            assert "Bank.Account.Before()" in [member.name for member in outline if not member.broken]
