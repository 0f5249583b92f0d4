"""Converts and runs each NAME.cs that has a NAME.out, and measures the Rust of those that print the same."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|//[^\n]*|\w+|\S')
_SECONDS_TO_RUN = 20


@dataclass(frozen=True)
class Measure:
    growth: float
    lines: int
    warnings: int
    shares: bool
    is_unsafe: bool


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if not token.startswith("//")]


def _cargo(crate: Path, target: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, "CARGO_TARGET_DIR": str(target)}
    seconds = _SECONDS_TO_RUN if arguments[0] == "run" else None
    return subprocess.run(
        ["cargo", *arguments],
        cwd=crate,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=seconds,
    )


def _verdict(program: Path, folder: Path, target: Path) -> str:
    shutil.copy(program, folder / "Program.cs")
    command = [sys.executable, "-m", "autoclaude", "-C", str(folder), "convert", "Program.cs", "--json"]
    converted = subprocess.run(command, capture_output=True)
    if converted.returncode:
        return "crash"
    has_gaps, crate = bool(json.loads(converted.stdout)["gaps"]), folder / "rust"
    if _cargo(crate, target, "build").returncode:
        return "gap" if has_gaps else "broken"
    try:
        done = _cargo(crate, target, "run", "--quiet")
    except subprocess.TimeoutExpired:
        return "too slow"
    if done.returncode:
        return "gap" if has_gaps else "panic"
    return "pass" if done.stdout.splitlines() == program.with_suffix(".out").read_bytes().splitlines() else "wrong"


def _measure(program: Path, crate: Path, target: Path) -> Measure:
    rust = "".join(path.read_text(encoding="utf-8") for path in (crate / "src").rglob("*.rs") if path.stem != "dotnet")
    reports = map(json.loads, _cargo(crate, target, "clippy", "--message-format=json").stdout.splitlines())
    messages = (report["message"] for report in reports if report["reason"] == "compiler-message")
    tokens = _tokens(rust)
    return Measure(
        growth=len(tokens) / len(_tokens(program.read_text(encoding="utf-8-sig", errors="replace"))),
        lines=rust.count("\n"),
        warnings=sum(bool(message["spans"]) for message in messages),
        shares="Rc" in tokens or "Arc" in tokens,
        is_unsafe="unsafe" in tokens,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    sources = sorted(path for folder in parser.parse_args().folders for path in folder.rglob("*.cs"))
    verdicts: Counter[str] = Counter()
    measures = []
    with tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch, "target")
        for program in (path for path in sources if path.with_suffix(".out").is_file()):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            verdict = _verdict(program, folder, target)
            verdicts[verdict] += 1
            if verdict == "pass":
                measures.append(_measure(program, folder / "rust", target))
            else:
                print(f"{program}: {verdict}")
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    if measures:
        warnings, lines = sum(each.warnings for each in measures), sum(each.lines for each in measures)
        print(f"Rust tokens per C# token, median: {statistics.median(each.growth for each in measures):.2f}")
        print(f"Warnings of rustc and clippy per 100 lines: {100 * warnings / lines:.2f}")
        print(f"With Rc or Arc: {sum(m.shares for m in measures)}; with unsafe: {sum(m.is_unsafe for m in measures)}")


if __name__ == "__main__":
    main()
