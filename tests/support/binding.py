"""Binds C# for tests, and checks every result against the bound tree's promises."""

import os
from unittest.mock import patch

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import bind
from autoclaude.syntax.parsing import parse
from support.invariants import gaps, roots, violations


def bound(source, expected_gaps=()):
    parsed = parse(source)
    assert parsed.errors == ()
    with patch.dict(os.environ, AUTOCLAUDE_STRICT="1"):
        program = bind({"Sample.cs": parsed})
    assert [(parsed.between(node.start, node.end), fault) for _, node, fault in violations(program)] == []
    assert [node.construct for _, node in gaps(program)] == list(expected_gaps), source
    return program


def body(statements, declarations="", expected_gaps=()):
    """The bound statements of a method that stands beside the declarations."""
    source = f"class Sample {{ static async Task Run() {{ {statements}\n}} {declarations} }}"
    program = bound(source, expected_gaps)
    return next(method.body for symbol in program.types for method in symbol.methods if method.name == "Run")


def nodes(root, kind):
    trees = [root] if isinstance(root, b.Node) else [tree for _, tree in roots(root)]
    return [node for tree in trees for node in b.walk(tree) if isinstance(node, kind)]


def value(expression, before="", declarations=""):
    return body(f"{before} var result = {expression};", declarations).statements[-1].value
