"""Finds the holes in a plain example, for which there is no code base to give types."""

from dataclasses import replace

from autoclaude.errors import AutoClaudeError
from autoclaude.learn.findings import Finding
from autoclaude.learn.holes import abstraction, on_one_line
from autoclaude.learn.phrasing import text_of
from autoclaude.learn.reading import read_code
from autoclaude.learn.terms import Term
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.forms import essence
from autoclaude.patterns.pattern import refusal
from autoclaude.rust import tree as rs
from autoclaude.rust.variables import free_variables
from autoclaude.syntax.parsing import parse_snippet
from autoclaude.syntax.trees import descendants


def with_holes(csharp: str, rust: str) -> Finding:
    """For an expression or an expression statement. It raises `AutoClaudeError` if no lesson can come of them."""
    written = csharp.strip()
    snippet, code = parse_snippet(written.removesuffix(";")), read_code(rust)
    if snippet.kind != "expression" or snippet.parsed.errors:
        checked_pattern(csharp, rust)
        raise AutoClaudeError(f"`{written}` is no expression.")
    if isinstance(code, rs.Block) and len(code.statements) == 1 and code.tail is None and written.endswith(";"):
        code = only if isinstance(only := code.statements[0], rs.Expr) else code
    assignment = next(each for each in descendants(snippet.parsed.root) if each.type == "assignment_expression")
    found = abstraction(Term(snippet.parsed, essence(assignment.children[-1]), {}), code)
    if found.term.is_variable:
        raise refusal(f"`{written}` alone would match all code. Write the call or the operator around it.")
    if (strangers := free_variables(found.template) - {"self"}) and (found.holes or found.dropped):
        raise refusal(f"its Rust uses `{min(strangers)}`, which its C# lacks. Call it the same on both sides.")
    # Without a type, a variable that the Rust leaves out is known only by its name.
    found = replace(found, holes={term: key for term, key in found.holes.items() if term not in found.dropped})
    if not found.holes and not found.type_holes:
        checked_pattern(csharp, rust)
        return Finding("pattern", csharp, rust, on_one_line(csharp), rust.strip())
    pair = found.csharp + ";" * written.endswith(";"), text_of(found.rust)
    checked_pattern(*pair)
    return Finding("pattern", *pair, on_one_line(csharp), rust.strip(), found.fillings)
