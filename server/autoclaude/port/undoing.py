"""Notices that a person took back a conversion that they had accepted."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autoclaude.port.conversion import Plan
from autoclaude.port.files import Files, normalised
from autoclaude.translate.contract import MemberDraft


@dataclass(eq=False)
class Acceptance:
    file: Path
    before: str
    drafts: Sequence[MemberDraft]
    was_seen: bool = False
    """An editor may report its edit only after it has said that it was accepted."""

    @classmethod
    def of(cls, plan: Plan) -> "Acceptance | None":
        written = [each for each in plan.placed if each.asked and each.outcome in ("written", "overwritten")]
        change = next((each for each in plan.changes if written and each.path == written[0].file), None)
        return cls(change.path, normalised(change.before or ""), [each.draft for each in written]) if change else None

    def is_undone(self, files: Files) -> bool:
        is_as_before = normalised(files.read(self.file) or "") == self.before
        self.was_seen |= not is_as_before
        return self.was_seen and is_as_before
