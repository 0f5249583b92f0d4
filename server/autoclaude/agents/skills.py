"""Reads from a member's C# which skills porting it takes, and how hard it is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from autoclaude.syntax.outline import Member

BASICS = "basics"
"""The skill of a member that shows no other."""
_BRANCHES = """if_statement for_statement foreach_statement while_statement do_statement switch_section
switch_expression_arm conditional_expression catch_clause"""


@dataclass(frozen=True)
class _Signs:
    weight: float
    """What it adds to the difficulty."""
    nodes: str = ""
    """Kinds of syntax nodes, keywords and operators."""
    names: str = ""


_SKILLS = {
    "linq": _Signs(
        0.1,
        "query_expression",
        "Where Select SelectMany OrderBy OrderByDescending GroupBy Aggregate Any All First FirstOrDefault Single "
        "SingleOrDefault LastOrDefault Sum Average Distinct Zip Skip Take ToList ToDictionary Enumerable",
    ),
    "async": _Signs(0.2, "async await_expression", "Task ValueTask CancellationToken IAsyncEnumerable"),
    "inheritance": _Signs(0.15, "base_list base abstract virtual override interface"),
    "generics": _Signs(0.1, "type_parameter_list type_parameter_constraints_clause"),
    "exceptions": _Signs(0.1, "try throw"),
    "nullability": _Signs(0.05, "nullable_type null_literal conditional_access_expression ?? ??="),
    "collections": _Signs(
        0.05,
        "array_type collection_expression",
        "List IList IReadOnlyList Dictionary IDictionary HashSet Queue Stack SortedDictionary SortedSet LinkedList",
    ),
    "strings": _Signs(
        0.05, "interpolated_string_expression character_literal", "StringBuilder Regex Substring Split Trim Encoding"
    ),
    "pattern-matching": _Signs(0.05, "switch_expression is_pattern_expression declaration_pattern recursive_pattern"),
    "delegates": _Signs(0.1, "lambda_expression delegate event", "Func Action Predicate EventHandler"),
    "iterators": _Signs(0.15, "yield_statement", "IEnumerator GetEnumerator"),
    "bit-arithmetic": _Signs(0.05, "<< >> >>> <<= >>= ^= &= |= ~ checked unchecked", "BigInteger BitConverter"),
    "operators": _Signs(0.05, "operator indexer_declaration"),
    "references": _Signs(0.1, "ref out"),
    "disposal": _Signs(0.1, "using destructor_declaration", "IDisposable Dispose"),
    "concurrency": _Signs(
        0.2, "lock volatile", "Thread Interlocked Monitor Parallel ConcurrentDictionary SemaphoreSlim"
    ),
    "memory": _Signs(0.2, "unsafe fixed stackalloc pointer_type", "Span ReadOnlySpan Memory ReadOnlyMemory Marshal"),
    "reflection": _Signs(0.25, "typeof", "GetType Activator MethodInfo PropertyInfo Assembly dynamic"),
    "io": _Signs(0.05, "", "File Directory Stream StreamReader StreamWriter BinaryReader BinaryWriter Console"),
    "tests": _Signs(0, "", "Assert Fact Theory TestMethod TestCase"),
}
SKILLS = (*_SKILLS, BASICS)


def assess(member: Member) -> tuple[list[str], float]:
    """The skills, and a difficulty from 0 to 1 that grows with them, with its size and with its branches."""
    nodes = list(_own_nodes(member))
    kinds = {node.type for node in nodes}
    names = {member.parsed.text(node) for node in nodes if node.type == "identifier"}
    skills = [
        skill
        for skill, signs in _SKILLS.items()
        if not (kinds.isdisjoint(signs.nodes.split()) and names.isdisjoint(signs.names.split()))
    ]
    branching = set(_BRANCHES.split())
    branches = sum(node.type in branching for node in nodes)
    load = len(nodes) / 1000 + branches * 0.03 + sum(_SKILLS[skill].weight for skill in skills)
    return skills or [BASICS], round(1 - math.exp(-load), 2)


def _own_nodes(member: Member) -> Iterator[Node]:
    """Of a type, its header and its fields: its other declarations are members in their own right."""
    waiting = list(member.nodes)
    while waiting:
        node = waiting.pop()
        yield node
        is_body = node.type == "declaration_list"
        waiting += [child for child in node.children if not is_body or child.type.endswith("field_declaration")]
