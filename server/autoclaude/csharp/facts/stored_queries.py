"""A stored query keeps the collection that a field had, also once the field is given another."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Variable


def name_replaced_sources(block: b.Block) -> None:
    for at, step in reversed(list(enumerate(block.statements))):
        items = (
            _innermost(step.value) if isinstance(step, b.Declare) and step.variable.type.name == "IEnumerable" else None
        )
        if items is None or not isinstance(source := items.operand, b.FieldRef):
            continue
        stores = (n.target for later in block.statements[at + 1 :] for n in b.walk(later) if isinstance(n, b.Assign))
        if any(isinstance(target, b.FieldRef) and target.field is source.field for target in stores):
            kept = Variable(name=source.field.name, type=source.type, kind="temporary")
            items.operand = b.Local(kept, type=source.type, start=source.start, end=source.end)
            block.statements.insert(at, b.Declare(kept, source, start=step.start, end=step.start))


def _innermost(query: b.Expr | None) -> b.Convert | None:
    while isinstance(query, b.LibraryCall) and "this" in query.holes:
        query = query.holes["this"]
    return query if isinstance(query, b.Convert) and query.kind == "enumerate" else None
