"""Where control can go in bound code."""

from autoclaude.csharp import bound as b


def never_completes(node: b.Node | None) -> bool:
    """Control cannot reach its end."""
    match node:
        case b.Return() | b.Break() | b.Continue() | b.Evaluate(b.Throw()):
            return True
        case b.Block(statements):
            return any(map(never_completes, statements))
        case b.If(_, then, otherwise):
            return never_completes(then) and never_completes(otherwise)
        case b.Try(body, catches):
            return never_completes(body) and all(never_completes(catch.body) for catch in catches)
        case b.Lock(_, body):
            return never_completes(body)
        case b.Loop(label=label) if label:
            steps = node.body.statements
            ends = isinstance(steps[-1], b.Break) and never_completes(b.Block(steps[:-1]))
            return sum(isinstance(n, b.Break) and n.label == label for n in b.walk(node)) == ends
        case b.Loop(_, None, body):
            return not breaks(body)
        case b.Switch(_, sections):
            total = any(isinstance(c.pattern, b.Anything) and c.guard is None for s in sections for c in s.cases)
            return total and not any(breaks(section.body) for section in sections)
    return False


def breaks(node: b.Node) -> list[b.Break]:
    """Those that leave the loop or switch around the node."""
    if isinstance(node, b.Break):
        return [] if node.label else [node]
    if isinstance(node, b.Loop) and node.label:
        return breaks(node.body)
    if isinstance(node, b.Loop | b.ForEach | b.Switch | b.Expr | b.LocalFunction):
        return []
    return [found for child in b.children(node) for found in breaks(child)]
