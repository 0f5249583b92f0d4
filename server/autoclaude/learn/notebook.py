"""What one person's learner keeps to itself: whether it is paused, and which edits it has seen."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from autoclaude.project.files import write_atomically


@dataclass
class Notebook:
    file: Path
    is_paused: bool = False
    studied: dict[str, str] = field(default_factory=dict)
    """By link: a digest of its draft and its Rust when it was last looked at."""
    muted: dict[str, list[str]] = field(default_factory=dict)
    """By link: the Rust of its items as they were edited during a pause."""

    @classmethod
    def beside(cls, database: Path) -> "Notebook":
        """A damaged one counts as empty, which only costs the time to study each edit again."""
        file = database.with_name(f"{database.name}.learning")
        try:
            stored = json.loads(file.read_bytes())
            return cls(file, stored["paused"] is True, dict(stored["studied"]), dict(stored.get("muted", {})))
        except (OSError, ValueError, KeyError, TypeError):
            return cls(file)

    def save(self) -> None:
        stored = {"paused": self.is_paused, "studied": self.studied, "muted": self.muted}
        write_atomically(self.file, json.dumps(stored))
