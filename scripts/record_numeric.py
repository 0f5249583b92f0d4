"""Runs the tests' generated numeric expressions on real .NET and keeps its answers."""

import runpy
import sys
import tempfile
from pathlib import Path

from record_examples import DotNet

from autoclaude.errors import AutoClaudeError

TESTS = Path(__file__).resolve().parent.parent / "tests"
_TO_FILE = (
    'static void Main(string[] args) { using var o = System.IO.File.CreateText(args[0] + "/out"); Console.SetOut(o);'
)


def main() -> None:
    program = runpy.run_path(str(TESTS / "support" / "numeric.py"))["program"]()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "numbers.cs")
        source.write_text(program.replace("static void Main() {", _TO_FILE), encoding="utf-8")
        try:
            DotNet().run(source)
        except AutoClaudeError as error:
            sys.exit(str(error))
        (TESTS / "translate" / "numeric.out").write_bytes(Path(scratch, "out").read_bytes().replace(b"\r\n", b"\n"))


if __name__ == "__main__":
    main()
