"""`.autoclaude/team/KIND/WRITER.jsonl`: the lines that a team shares.

A clone writes only its own files. Two people's changes are then never in one file, so that no merge tool, a forge's
included, can find a conflict between them.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.keeping import json_lines
from autoclaude.memory import lines, tables, values
from autoclaude.memory.lines import Line
from autoclaude.memory.tables import Table
from autoclaude.project.files import inside, read_large
from autoclaude.project.layout import Project


class TeamFiles:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._folder = project.team_folder

    def path(self, table: Table, writer: str) -> Path:
        return self._checked(self._folder / table.noun / f"{writer}.jsonl")

    def read(self, table: Table) -> list[Line]:
        return [
            self._line(file.stem, place, fields)
            for file in self._files(table)
            for place, fields in json_lines.objects(read_large(self._checked(file)), self._project.shown(file))
        ]

    def exist(self) -> bool:
        return any(self._files(table) for table in tables.SHARED)

    def stamp(self) -> str:
        """Changes when any of the files does, or the branch."""
        marks = [self.branch()]
        for file in (file for table in tables.SHARED for file in self._files(table)):
            with suppress(OSError):
                status = file.stat()
                marks.append(f"{file.parent.name}/{file.name} {status.st_size} {status.st_mtime_ns} {status.st_ino}")
        return values.digest(*marks)

    def branch(self) -> str:
        """What git's HEAD says, read without running git, which a workspace's own configuration could subvert."""
        root = self._project.root
        git = next((folder / ".git" for folder in (root, *root.parents) if (folder / ".git").exists()), None)
        with suppress(OSError, ValueError):
            if git and git.is_file():  # a worktree or a submodule
                git = git.parent / git.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
            if git and (git / "HEAD").is_file():
                return values.digest((git / "HEAD").read_text(encoding="utf-8"))
        return ""

    def _files(self, table: Table) -> list[Path]:
        return sorted(file for file in (self._folder / table.noun).glob("*.jsonl") if file.is_file())

    def _checked(self, file: Path) -> Path:
        if inside(self._project.folder, file.relative_to(self._project.folder).as_posix()) is None:
            raise AutoClaudeError(f"{file} is behind a link that leads outside the workspace. Remove the link.")
        return file

    @staticmethod
    def _line(writer: str, place: str, fields: dict[str, object]) -> Line:
        replaces = fields.get(lines.REPLACES, [])
        is_list = isinstance(replaces, list) and all(isinstance(each, str) and each.isalnum() for each in replaces)
        if not isinstance(fields.get("uid"), str) or not is_list:
            raise AutoClaudeError(
                f'{place}: its "uid" or "{lines.REPLACES}" is wrong. Correct that line, or delete it.'
            )
        return Line(fields, writer, place)


def text_of(own: Iterable[Line]) -> str:
    return "".join(sorted({json_lines.line(line.fields) for line in own}))


def writer_name(author: str, copy_id: str, folder: Path) -> str:
    """The folder counts too, since a copied workspace has the same memory file."""
    person = re.sub(r"[^a-z0-9]+", "-", author.lower()).strip("-")[:24] or "user"
    return f"{person}-{values.portable_id(copy_id, str(folder))[:8]}"
