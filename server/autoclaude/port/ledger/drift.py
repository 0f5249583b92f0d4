"""How the C# has moved on since it was ported: the changes in stale members, and the Rust that was left behind."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher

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
    matcher = SequenceMatcher(None, list(map(_unspaced, before)), list(map(_unspaced, after)), autojunk=False)
    lines = []
    for hunk in matcher.get_grouped_opcodes(2):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@")
        for change, old_from, old_to, new_from, new_to in hunk:
            lines += [f"-{line}" for line in before[old_from:old_to] if change != "equal"]
            lines += [f"{' ' if change == 'equal' else '+'}{line}" for line in after[new_from:new_to]]
    return "\n".join(lines)


def _unspaced(line: str) -> str:
    return "".join(re.findall(r'".*"|\S', line))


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
