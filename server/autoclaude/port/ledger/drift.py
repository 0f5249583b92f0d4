"""How the C# has moved on since it was ported: the changes in stale members, and the Rust that was left behind."""

import difflib
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from autoclaude.errors import AutoClaudeError
from autoclaude.port.ledger.following import own_text
from autoclaude.port.ledger.standing import Standing
from autoclaude.port.ledger.view import Ledger
from autoclaude.port.reports import Orphan
from autoclaude.syntax.outline import Member


def diff(standing: Standing, member: Member) -> str:
    """Lines that differ only in their spacing count as unchanged."""
    old, new = standing.linked.csharp, member.text
    if member.kind == "type":
        old, new = own_text(old), own_text(new)
    before, after = _lines(old), _lines(new)
    spelled = {"".join(line.split()): line for line in after}
    before = [spelled.get("".join(line.split()), line) for line in before]
    hunks = islice(difflib.unified_diff(before, after, lineterm="", n=2), 2, None)
    return "\n".join(hunks)


def _lines(text: str) -> list[str]:
    first, _, rest = text.partition("\n")
    return [line.rstrip() for line in (first, *textwrap.dedent(rest).split("\n")) if line.strip()]


def orphans(ledger: Ledger) -> Iterator[Orphan]:
    """Rust that a draft of another member has since replaced is no orphan."""
    roots = ledger.codebase.project.roots
    drafts = (s for key, s in ledger.standings.items() if s.is_ours and key not in ledger.removed)
    taken = {(item.file, item.address) for standing in drafts for item in standing.items}
    for (file, name), standing in sorted(ledger.removed.items()):
        main = standing.main
        if main and not (standing.is_ours and (main.file, main.address) in taken):
            shown = file
            with suppress(AutoClaudeError):
                shown = roots.display(roots.path(file))
            yield Orphan(name, shown, roots.display(main.file), main.address.path, main.line)
