"""Converting again after the C# was rearranged: the crate still compiles, and no edit is lost."""

import shutil
import subprocess
from contextlib import closing

import pytest

from autoclaude.workspace import Workspace
from support.porting import csproj, edit, write_files
from support.tools import require

ACCOUNT = """\
public class Account
{
    int balance;
    public int Coins { get; set; }
    public Account(int start) { balance = start; }
    public int Add(int x) { balance += x; return balance + Coins; }
    public override string ToString() => "account " + balance;
}
"""
KIND = "public enum Kind { Basic, Gold }\n"
USER = "public static class User { public static int Go() => new Account(1) { Coins = 2 }.Add(3) + (int)Kind.Gold; }"
MINE = "self.balance += x; // mine"


def renaming(old, new):
    def change(folder):
        for file in folder.glob("*.cs"):
            file.write_text(file.read_text().replace(old, new))

    return change


CHANGES = {
    "new overload": renaming("public int Add(", "public int Add(string s) => s.Length;\n    public int Add("),
    "method renamed": renaming("Add(", "Plus("),
    "class renamed": renaming("Account", "Konto"),
    "property renamed": renaming("Coins", "Notes"),
    "class moved": lambda folder: write_files(folder, {"Account.cs": KIND, "Other.cs": ACCOUNT}),
}


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    files = {"Bank/Bank.csproj": csproj(), "Bank/Account.cs": KIND + ACCOUNT, "Bank/User.cs": USER}
    folder = write_files(tmp_path_factory.mktemp("bank"), files)
    Workspace.initialise(folder, None, [])
    with closing(Workspace(folder)) as workspace:
        workspace.porting.convert([])
    return folder


@pytest.mark.parametrize(
    ("change", "is_edited"),
    [(name, edited) for name in CHANGES for edited in (False, True) if (name, edited) != ("property renamed", True)],
)
def test_the_crate_compiles_after_a_change(converted, tmp_path, change, is_edited):
    folder = shutil.copytree(converted, tmp_path / "port")
    if is_edited:
        edit(folder / "rust/src/account.rs", "self.balance += x;", MINE)
    CHANGES[change](folder / "Bank")
    with closing(Workspace(folder)) as workspace:
        kept = workspace.porting.convert([]).kept
        progress = workspace.porting.status(analyse=False)
    rust = "".join(file.read_text() for file in (folder / "rust/src").glob("*.rs"))
    assert (rust.count("self.balance += x;"), MINE in rust, bool(kept)) == (1, is_edited, is_edited)
    assert {member.name for member in progress.members if member.state != "ported"} <= set(kept)
    places = [(member.rust_file, member.rust_item) for member in progress.members]
    assert (len(set(places)), progress.orphans) == (len(places), [])
    command = [require("rustc"), "--edition=2024", "--crate-type=lib", "--emit=metadata", "rust/src/lib.rs"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
