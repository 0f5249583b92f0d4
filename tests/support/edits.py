"""Random edits of C#, of the kinds that a person makes inside a function."""

import re
from collections.abc import Callable
from random import Random

from tree_sitter import Node

from autoclaude.syntax.outline import Member
from autoclaude.syntax.trees import descendants

Change = tuple[int, int, str]
"""The bytes to replace, and their new text."""

_OPERATORS = {
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "==": "!=",
    "!=": "==",
}


def _nodes(member: Member, *kinds: str) -> list[Node]:
    bodies = [node for node in descendants(member.node) if node.type in ("block", "arrow_expression_clause")]
    return [node for node in descendants(bodies[0]) if node.type in kinds] if bodies else []


def _statements(member: Member) -> list[Node]:
    return [statement for block in _nodes(member, "block") for statement in block.named_children]


def _before_a_statement(member: Member, random: Random, text: str) -> Change | None:
    found = _statements(member)
    return (at := random.choice(found).start_byte, at, f"{text}\n") if found else None


def comment(member: Member, random: Random) -> Change | None:
    return _before_a_statement(member, random, random.choice([f"// Step {random.randrange(99)}.", "\n"]))


def literal(member: Member, random: Random) -> Change | None:
    numbers = [node for node in _nodes(member, "integer_literal") if member.parsed.text(node).isdigit()]
    if not (found := numbers + _nodes(member, "string_literal_content", "string_content")):
        return None
    node = random.choice(found)
    return *node.byte_range, str(random.randrange(10)) if node in numbers else random.choice(["", "text", "a 😀"])


def operator(member: Member, random: Random) -> Change | None:
    signs = (node.child_by_field_name("operator") for node in _nodes(member, "binary_expression"))
    found = [sign for sign in signs if sign and sign.type in _OPERATORS]
    return (*(sign := random.choice(found)).byte_range, _OPERATORS[sign.type]) if found else None


def rename(member: Member, random: Random) -> Change | None:
    found = [name for node in _nodes(member, "variable_declarator") if (name := node.child_by_field_name("name"))]
    if not found:
        return None
    old = re.escape(member.parsed.text(random.choice(found)))
    new = random.choice(["hash", "value", "item"]) + str(random.randrange(999))
    return member.start, member.end, re.sub(rf"(?<![\w.@]){old}\b", new, member.text)


def arithmetic(member: Member, random: Random) -> Change | None:
    name = f"count{random.randrange(9999)}"
    declarations = _nodes(member, "variable_declaration")
    numbers = re.findall(r"\bint (\w+)", " ".join(map(member.parsed.text, declarations))) or ["2"]
    other = random.choice(numbers)
    text = random.choice(
        [
            f"int {name} = 3;",
            f"int {name} = 7; for (int k{name} = 0; k{name} < 4; k{name}++) {name} += 12 / k{name};",
            f"long {name} = 1; if ({name} > 5) {{ {name} = Math.Max({name}, 2); }}",
            f"{other} -= 1;" if other != "2" else f"bool {name} = true;",
        ]
    )
    last = max((node.end_byte for node in declarations if other in member.parsed.text(node)), default=0)
    found = [node for node in _statements(member) if node.start_byte > last]
    return (at := random.choice(found).start_byte, at, f"{text}\n") if found else None


def new_statement(member: Member, random: Random) -> Change | None:
    choices = ['Console.WriteLine("here");', 'if (Math.Abs(2) > 3) throw new Exception("no");']
    choices += ["if (Math.Abs(2) > 3) return;"] if re.search(r"\bvoid\b", member.text.partition("(")[0]) else []
    return _before_a_statement(member, random, random.choice(choices))


def deletion(member: Member, random: Random) -> Change | None:
    found = [node for node in _statements(member) if node.type in ("expression_statement", "if_statement")]
    return (*random.choice(found).byte_range, "") if found else None


Editor = Callable[[Member, Random], Change | None]
SMALL: tuple[Editor, ...] = (comment, literal, operator, rename, arithmetic)
ALL: tuple[Editor, ...] = (*SMALL, new_statement, deletion)


def edited(member: Member, random: Random, editors: tuple[Editor, ...] = ALL) -> str | None:
    """The text of the member's file after one edit. None if the kind that was drawn has no place there."""
    if (change := random.choice(editors)(member, random)) is None:
        return None
    start, end, text = change
    return member.parsed.between(0, start) + text + member.parsed.between(end, len(member.parsed.source))
