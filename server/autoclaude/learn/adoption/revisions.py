"""Reads the C# as it was at a git revision, without touching the repository or running anything that it names."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port.codebase import Codebase, Source
from autoclaude.project.modules import Module
from autoclaude.syntax.decoding import decode
from autoclaude.syntax.limits import MAX_BYTES, RefusedSource
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse
from autoclaude.system import find_program

_SECONDS = 300
# A partial clone would fetch what it lacks, through whatever program its configuration names.
_SEALED = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}
_USERS_OWN = ("GIT_CONFIG", "GIT_CEILING", "GIT_EXEC_PATH")


class _GitFailed(AutoClaudeError):
    pass


def sources_at(codebase: Codebase, revision: str) -> tuple[list[Source], list[str]]:
    """With warnings. A repository that lacks the revision is taken as it is now, if another one has it."""
    now = {source.file: source for source in codebase.all_sources()}
    sources, faults = dict(now), []
    homes = {file: _repository(file, codebase.project.roots.csharp) for file in now}
    repositories = sorted(set(homes.values()))
    for root in repositories:
        try:
            then = dict(_files_at(root, revision))
        except _GitFailed as fault:
            faults.append(f"Cannot read revision {revision} of {root}: {fault}.")
            continue
        sources = {file: source for file, source in sources.items() if homes.get(file) != root}
        # A file that exists and is in no module is generated or excluded.
        found = (
            _source(codebase, file, data, now.get(file))
            for file, data in then.items()
            if file in now or not file.exists()
        )
        sources |= {source.file: source for source in found if source}
    if len(faults) == len(repositories):
        raise AutoClaudeError(f"{faults[0]} Give --at a commit, tag or branch of the git repository that holds the C#.")
    return list(sources.values()), faults


def _repository(file: Path, roots: Sequence[Path]) -> Path:
    """Its root, or a submodule or clone inside that."""
    return next((folder for folder in file.parents if folder in roots or (folder / ".git").exists()), file.parent)


def _source(codebase: Codebase, file: Path, data: bytes, now: Source | None) -> Source | None:
    try:
        text = decode(data)
        if now and text.encode() == now.parsed.source:
            return now
        module = codebase.found.owner(file) or _nearest(codebase.modules, file)
        parsed = parse(text, module.defines if module else frozenset())
    except RefusedSource:
        return None
    return Source(codebase.key(file), file, codebase.project.roots.display(file), parsed, members(parsed))


def _nearest(modules: Sequence[Module], file: Path) -> Module | None:
    return max(
        modules,
        key=lambda module: len(set(module.folder.parents) & set(file.parents)) + file.is_relative_to(module.folder),
        default=None,
    )


def _files_at(root: Path, revision: str) -> Iterator[tuple[Path, bytes]]:
    if not revision.isprintable() or not revision.strip() or revision.startswith("-"):
        raise _GitFailed("that is not the name of a revision")
    commit = _git(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}").decode().strip()
    blobs = []
    for line in _git(root, "ls-tree", "-r", "-z", "-l", commit, "--", ".").split(b"\0"):
        facts, _, name = line.partition(b"\t")
        parts = os.fsdecode(name).replace("\\", "/").split("/")
        if name.lower().endswith(b".cs") and not any(not part or part[0] == "." or ":" in part for part in parts):
            mode, _, blob, size = facts.split()
            if not size.isdigit() and mode.startswith(b"100"):
                raise _GitFailed("this clone lacks some of its files; fetch them first")
            if mode.startswith(b"100") and int(size) <= MAX_BYTES:
                blobs.append((root.joinpath(*parts), blob, int(size)))
    if not blobs:
        raise _GitFailed("it has no C# in that folder")
    contents, at = _git(root, "cat-file", "--batch", given=b"".join(blob + b"\n" for _, blob, _ in blobs)), 0
    for file, _, length in blobs:
        at = contents.index(b"\n", at) + 1
        yield file, contents[at : at + length]
        at += length + 1


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """Only for commands that read objects: those run no hook, filter or diff driver."""
    git = find_program("git")
    if git is None:
        raise AutoClaudeError(
            "--at needs git, which is not on PATH. Install it, or check out that revision and leave --at out."
        )
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_USERS_OWN)}
    command = [git, "--no-pager", "-c", "core.fsmonitor=", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, env=inherited | _SEALED, timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise _GitFailed(f"git did not answer in {_SECONDS} seconds") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise _GitFailed(said or "there is no such revision")
    return done.stdout
