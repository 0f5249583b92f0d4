"""What a person states outright: patterns, type mappings and conventions."""

from collections.abc import Sequence
from typing import Any

from autoclaude.errors import AutoClaudeError
from autoclaude.memory.store import Memory
from autoclaude.port import choices, mappings
from autoclaude.port.reports import MappedType
from autoclaude.project import conventions
from autoclaude.workspace.learning import Learning
from autoclaude.workspace.wiring import Wiring


class Teaching:
    def __init__(self, wiring: Wiring, learning: Learning) -> None:
        self._learning = learning
        self._wiring = wiring

    def teach(self, csharp: str, rust: str, pattern_type: str) -> str:
        """Gives only the lesson's id. `Learning.teach` says more."""
        return self._learning.teach(csharp, rust, pattern_type).learned[0].id

    def types(self) -> list[MappedType]:
        with Memory() as defaults:
            return [mappings.mapped(stored) for stored in (self._wiring.memory() or defaults).types.all()]

    def set_type(self, csharp: str, rust: str, imports: Sequence[str]) -> MappedType:
        mappings.check_types(csharp, rust)
        paths = mappings.import_paths(imports)
        return mappings.mapped(self._wiring.writable_memory().types.set(csharp, rust, paths))

    def forget_type(self, csharp: str) -> None:
        if not ((memory := self._wiring.memory()) and memory.types.forget(csharp)):
            raise AutoClaudeError(f"You have not mapped `{csharp}`. `autoclaude types list` shows your mappings.")

    def conventions(self) -> dict[str, Any]:
        self._wiring.memory()  # its upkeep mends the file after a merge
        return dict(conventions.flatten(conventions.load_conventions(self._wiring.project().conventions_file)))

    def set_convention(self, key: str, text: str) -> Any:
        project, value = self._wiring.project(), conventions.parse_value(text)
        file = project.conventions_file
        self._wiring.memory()
        before = conventions.load_conventions(file)
        conventions.set_convention(file, key, value, lambda after: choices.check_change(before, after, key))
        project.create()
        self._note_conventions()
        return value

    def unset_convention(self, key: str) -> None:
        self._wiring.memory()
        if not conventions.unset_convention(self._wiring.project().conventions_file, key):
            raise AutoClaudeError(f"{key} is not set. `autoclaude conventions list` shows what is.")
        self._note_conventions()

    def _note_conventions(self) -> None:
        """So that a value which was set again is not taken for one that a merge left behind."""
        if memory := self._wiring.memory():
            memory.conventions.note(self.conventions())
