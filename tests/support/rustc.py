"""Converts C# as a user would, and builds and runs the Rust. The outside crates are built once, for all tests."""

import io
import json
import os
import re
import subprocess
import tempfile
import tomllib
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

from autoclaude.cli import main
from autoclaude.resources import GRAMMARS
from support.tools import require

# Linking Rust's own library into each program is a fifth of the time. Windows cannot be told where else it is.
_QUICK = ["-Ccodegen-units=1", "-Cembed-bitcode=no", *(["-Cprefer-dynamic", "-Crpath"] if os.name == "posix" else [])]


@cache
def built_crates():
    """The library of each package in `crates.toml`."""
    table = (GRAMMARS / "crates.toml").read_text(encoding="utf-8")
    dependencies = table[table.index("[dependencies]") :].partition("\n\n")[0]
    folder = Path(tempfile.gettempdir(), "autoclaude-test-crates")
    manifest = (
        f'[package]\nname = "crates"\nversion = "0.1.0"\nedition = "2024"\n[lib]\npath = "lib.rs"\n{dependencies}\n'
    )
    folder.mkdir(exist_ok=True)
    for name, text in (("Cargo.toml", manifest), ("lib.rs", "")):
        if not (folder / name).is_file() or (folder / name).read_text() != text:
            # Several test processes may get here at once.
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(text)
            Path(draft.name).replace(folder / name)
    command = [
        require("cargo"),
        "build",
        "--message-format=json",
        "--target-dir=target",
        "--config=profile.dev.debug=0",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    wanted = {name.replace("-", "_"): name for name in tomllib.loads(table)["dependencies"]}
    messages = [message for message in map(json.loads, done.stdout.splitlines()) if "filenames" in message]
    return {wanted[m["target"]["name"]]: Path(m["filenames"][0]) for m in messages if m["target"]["name"] in wanted}


def compiled(root, *options, compiler="rustc", edition=2024, crates=None):
    """Gives the compiler's warnings. It may use all of the crates, or those named."""
    built = built_crates()
    externs = [f"--extern={name.replace('-', '_')}={built[name]}" for name in (built if crates is None else crates)]
    command = [require(compiler), f"--edition={edition}", *_QUICK, "-L", next(iter(built.values())).parent, *externs]
    done = subprocess.run([*command, *options, root], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stderr.decode()


def _command(folder, *arguments):
    """In this process, since starting one for each of hundreds of programs would double the tests' time."""
    printed = io.StringIO()
    with patch("sys.argv", ["autoclaude", "-C", str(folder), *arguments, "--json"]), redirect_stdout(printed):
        try:
            main()
        except SystemExit as exit_:
            assert not exit_.code, printed.getvalue()
    return json.loads(printed.getvalue())


class Converted:
    def __init__(self, folder, source, conventions=None):
        self.folder = folder
        (folder / "Program.cs").write_text(source, encoding="utf-8")
        if conventions is not None:
            _command(folder, "init")
            (folder / ".autoclaude/conventions.toml").write_text(conventions, encoding="utf-8")
        report = _command(folder, "convert", "Program.cs", "--out", "rust")
        self.gaps = [gap["construct"] for gap in report["gaps"]]
        self.notes = [note["text"] for note in report["notes"]]
        self.root = next((folder / "rust/src").glob("[ml][ai][ib]*.rs"))
        own = sorted(path for path in self.root.parent.rglob("*.rs") if path.stem != "dotnet")
        self.rust = "\n".join(path.read_text(encoding="utf-8") for path in own)

    def has(self, text):
        """Whatever the layout."""
        return re.sub(r"\s+", "", text) in re.sub(r"\s+", "", self.rust)

    def build(self, *options, compiler="rustc"):
        """Gives the compiler's warnings."""
        return compiled(self.root, *options, "-o", self.folder / "program", compiler=compiler)

    def run(self, *arguments, folder=None):
        command = [self.folder / "program", *arguments]
        return subprocess.run(
            command, cwd=folder or self.folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )

    def output(self):
        assert self.gaps == []
        self.build()
        done = self.run()
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().splitlines()
