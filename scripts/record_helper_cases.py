"""Runs tests/catalogue/helpers/cases.cs on real .NET and keeps its answers. ROUNDS sets how many."""

import shutil
import sys
import tempfile
from pathlib import Path

from record_examples import RECORDED, DotNet

from autoclaude.errors import AutoClaudeError

FOLDER = RECORDED.parent / "helpers"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            DotNet().run(Path(shutil.copy(FOLDER / "cases.cs", scratch)))
        except AutoClaudeError as error:
            sys.exit(str(error))
        shutil.copy(Path(scratch, "cases.tsv"), FOLDER)


if __name__ == "__main__":
    main()
