"""Runs a crate's tests. One that hangs or overflows its stack fails alone, where `cargo test` would stop."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autoclaude.rust.compiling import TestProgram

Outcome = Literal["passed", "failed", "ignored"]

_OUTCOMES: dict[str, Outcome] = {"ok": "passed", "FAILED": "failed", "ignored": "ignored"}
_RESULT = re.compile(r"^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)?", re.MULTILINE)
_FAILURE = re.compile(r"^---- (\S+) stdout ----\n(.*?)(?=^---- |^failures:$)", re.MULTILINE | re.DOTALL)
_BATCH = 100  # Their names must fit on a Windows command line.
_POLL_SECONDS = 0.02
_MESSAGE_LENGTH = 2000


@dataclass(frozen=True)
class TestResult:
    program: TestProgram
    name: str
    outcome: Outcome
    message: str = ""


def run_tests(
    program: TestProgram, seconds: float, environment: Mapping[str, str] = os.environ
) -> Iterator[TestResult]:
    """`seconds` is the time that one test may take."""
    listing, _ = _run(program, ["--list", "--format=terse"], seconds, environment)
    waiting = [line.removesuffix(": test") for line in listing.splitlines() if line.endswith(": test")]
    while waiting:
        batch = waiting[:_BATCH]
        output, has_hung = _run(program, ["--test-threads=1", "--color=never", "--exact", *batch], seconds, environment)
        said = {name: text.strip()[:_MESSAGE_LENGTH] for name, text in _FAILURE.findall(output)}
        words = {name: word for name, word in _RESULT.findall(output) if name in batch} or {batch[0]: ""}
        if "" in words.values():
            # The messages come at the end of a run, so those that failed before it was cut short run again.
            words = {name: word for name, word in words.items() if word != "FAILED"}
        for name, word in words.items():
            if word:
                yield TestResult(program, name, _OUTCOMES[word], said.get(name, ""))
            else:
                end = f"No result in {seconds:g} s." if has_hung else output.strip()[-_MESSAGE_LENGTH:]
                yield TestResult(program, name, "failed", end.rpartition(" ... ")[2].strip())
        waiting = [name for name in waiting if name not in words]


def _run(program: TestProgram, arguments: list[str], seconds: float, inherited: Mapping[str, str]) -> tuple[str, bool]:
    """Gives what it printed, and whether it was ended for printing nothing in that time."""
    environment = {**inherited, "CARGO_MANIFEST_DIR": str(program.package), "RUST_BACKTRACE": "0"}
    with tempfile.TemporaryDirectory(prefix="autoclaude-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "output")
        with log.open("wb") as output:
            process = subprocess.Popen(
                [program.executable, *arguments],
                cwd=program.package,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
            try:
                has_hung = _wait_while_it_prints(process, log, seconds)
            finally:
                process.kill()
                process.wait()
        return log.read_text(encoding="utf-8", errors="replace"), has_hung


def _wait_while_it_prints(process: subprocess.Popen[bytes], log: Path, seconds: float) -> bool:
    size, since = 0, time.monotonic()
    while process.poll() is None:
        time.sleep(_POLL_SECONDS)
        if (grown := log.stat().st_size) != size:
            size, since = grown, time.monotonic()
        elif time.monotonic() - since > seconds:
            return True
    return False
