"""A C# project beside a crate that a person wrote, linked by hand."""

import subprocess
from contextlib import closing

from autoclaude.workspace import Workspace
from support.porting import cargo, csproj, write_files
from support.rustc import _command
from support.tools import require

MANIFEST = '[package]\nname = "shop"\nversion = "0.3.0"\nedition = "2021"\n'


class HalfPort:
    def __init__(self, folder, csharp, rust, links, conventions=""):
        """`links` has a line for each: the C#, then its Rust items."""
        self.folder, self.rust = folder.resolve(), folder.resolve() / "rust"
        write_files(folder, {"Shop/Shop.csproj": csproj(), **csharp})
        write_files(self.rust, {"Cargo.toml": MANIFEST, **rust})
        self.run("init")
        (folder / ".autoclaude/conventions.toml").write_text(conventions, encoding="utf-8")
        with closing(Workspace(self.folder)) as workspace:
            for member, *items in map(str.split, links.strip().splitlines()):
                workspace.tracking.link([member], items)

    def run(self, *arguments):
        return _command(self.folder, *arguments)

    def text(self, path):
        return (self.rust / path).read_text(encoding="utf-8")

    def has(self, path, text):
        """Whatever the layout."""
        assert "".join(text.split()) in "".join(self.text(path).split()), self.text(path)

    def compile(self, root="src/lib.rs", *options, edition=2021):
        command = [require("rustc"), f"--edition={edition}", "-Cdebuginfo=0", "--out-dir", self.folder, *options]
        done = subprocess.run([*command, self.rust / root], capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr
        return done.stderr

    def cargo(self, *arguments, folder=""):
        return cargo(require("cargo"), self.rust / folder, *arguments)

    def check(self):
        return self.compile("src/lib.rs", "--crate-type=lib", "--emit=metadata")

    def printed(self, call):
        """What a function of the crate prints."""
        self.compile("src/lib.rs", "--crate-type=lib", "--crate-name=shop")
        (self.rust / "driver.rs").write_text(f"fn main() {{ let _ = {call}; }}", encoding="utf-8")
        self.compile("driver.rs", "--extern", f"shop={self.folder / 'libshop.rlib'}")
        done = subprocess.run([self.folder / "driver"], capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()
