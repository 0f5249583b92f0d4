"""Runs cargo, and reads what the compiler says. It runs build scripts, so it starts only when a user asks."""

import json
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from autoclaude.errors import AutoClaudeError
from autoclaude.system import find_program

_LINES_OF_CARGO = 12


@dataclass(frozen=True)
class Span:
    """Lines and columns count from 1, and columns count characters."""

    file: Path
    line: int
    column: int
    end_line: int
    end_column: int
    label: str = ""


@dataclass(frozen=True)
class Diagnostic:
    code: str
    """`E0308`, the name of a lint, or nothing."""
    message: str
    spans: tuple[Span, ...]
    """The primary one comes first. Inside a macro, each is the place where the macro was used."""
    rendered: str
    noted: tuple[Span, ...] = ()
    """The places that its notes point at."""

    @property
    def summary(self) -> str:
        label = self.spans[0].label if self.spans else ""
        return " ".join(f"{self.code} {self.message}{f': {label}' if label else ''}".split())


@dataclass(frozen=True)
class TestProgram:
    executable: Path
    root: Path
    """The `lib.rs` or `main.rs` that it was built from."""
    package: Path
    """The folder in which cargo would run it."""


@dataclass(frozen=True)
class Compilation:
    errors: tuple[Diagnostic, ...]
    warnings: tuple[Diagnostic, ...]
    compiled: frozenset[Path]
    """The folders of the packages that have no error. Those that depend on a broken one were never tried."""
    broken: frozenset[Path]
    test_programs: tuple[TestProgram, ...]


def compile_crates(
    root: Path,
    command: Literal["check", "build", "clippy"] = "check",
    environment: Mapping[str, str] | None = None,
    *,
    tests: bool = True,
) -> Compilation:
    """Of every crate in `root`. It raises if cargo fails for another reason than the Rust."""
    if not (root / "Cargo.toml").is_file():
        raise AutoClaudeError(f"There is no Cargo.toml in {root}. Run `autoclaude convert` first.")
    top = _cargo(root, environment, "locate-project", "--workspace", "--message-format=plain")
    # A root that is one member of a larger workspace is checked alone.
    base = Path(top.stdout.strip()).parent.resolve() if top.returncode == 0 else root
    scope = ["--workspace"] if base == root.resolve() else []
    targets = ["--all-targets"] if tests else []
    done = _cargo(root, environment, command, *scope, *targets, "--keep-going", "--message-format=json")
    records = list(_records(done.stdout))
    errors = _diagnostics(records, "error", base)
    if done.returncode != 0 and not errors:
        said = "\n".join(done.stderr.strip().splitlines()[-_LINES_OF_CARGO:])
        raise AutoClaudeError(f"`cargo {command}` failed in {root} before it could judge the Rust:\n{said}")
    artifacts = [record for record in records if record.get("reason") == "compiler-artifact"]
    broken = frozenset(_package(record) for record in records if _level(record.get("message", {})) == "error")
    programs = (
        TestProgram(Path(record["executable"]), Path(record["target"]["src_path"]).resolve(), _package(record))
        for record in artifacts
        if record["profile"]["test"] and record["executable"]
    )
    compiled = frozenset(map(_package, artifacts)) - broken
    return Compilation(errors, _diagnostics(records, "warning", base), compiled, broken, tuple(programs))


def package_of(file: Path) -> Path | None:
    return next((folder for folder in file.parents if (folder / "Cargo.toml").is_file()), None)


def require_cargo() -> str:
    if (program := find_program("cargo")) is None:
        raise AutoClaudeError("cargo is not on the PATH. Install Rust with rustup, and try again.")
    return program


def _cargo(root: Path, environment: Mapping[str, str] | None, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [require_cargo(), *arguments],
        cwd=root,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def _records(output: str) -> Iterator[Mapping[str, Any]]:
    for line in output.split("\n"):
        # A procedural macro may print anything.
        if line.startswith('{"reason"'):
            yield json.loads(line)


def _package(record: Mapping[str, Any]) -> Path:
    return Path(record["manifest_path"]).parent.resolve()


def _level(message: Mapping[str, Any]) -> str:
    """A crash of the compiler has the level `error: internal compiler error`."""
    return str(message.get("level", "")).partition(":")[0]


def _diagnostics(records: list[Mapping[str, Any]], level: str, base: Path) -> tuple[Diagnostic, ...]:
    messages = (record["message"] for record in records if record.get("reason") == "compiler-message")
    found = (
        Diagnostic(
            (message["code"] or {}).get("code", ""),
            message["message"],
            tuple(_span(span, base) for span in sorted(message["spans"], key=lambda span: not span["is_primary"])),
            message["rendered"] or "",
            tuple(_span(span, base) for note in message["children"] for span in note["spans"]),
        )
        for message in messages
        if _level(message) == level and (message["spans"] or level == "error")
    )
    # A crate is compiled twice, with and without its tests.
    return tuple(dict.fromkeys(each for each in found if not each.message.startswith("aborting due to")))


def _span(span: Mapping[str, Any], base: Path) -> Span:
    label = span["label"] or ""
    while span["expansion"]:
        span = span["expansion"]["span"]
    place = span["line_start"], span["column_start"], span["line_end"], span["column_end"]
    return Span((base / span["file_name"]).resolve(), *place, label)
