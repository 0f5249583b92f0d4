"""Placing drafts in a crate. The drafts are built here, so that these tests do not move with the translator."""

import itertools
import os
import subprocess
from dataclasses import replace
from pathlib import PurePosixPath

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.port.files import Files, write
from autoclaude.port.layout import Blueprint, Layout
from autoclaude.port.placement import Earlier, Placement
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse
from autoclaude.translate.contract import Item, MemberDraft
from support.tools import require


def function(name, signature, body, container=""):
    return Item("fn", name, f"{signature} {{\n    {body}\n}}", container, f"{signature} {{\n    todo!()\n}}")


def drafts(path, csharp, *specs):
    return [
        MemberDraft(member, path, items, (), (), (), frozenset(uses), frozenset(), tuple(needs), "", {})
        for member, (items, uses, needs) in zip(members(parse(csharp)), specs, strict=True)
    ]


ACCOUNT = "Bank/Account.cs"
TYPE = (ACCOUNT, "Account")
FIELD = Item("field", "Account.balance", "pub balance: i64,")


def account(fee="5"):
    return drafts(
        ACCOUNT,
        "class Account { long Balance { get; } void Pay() {} long Fee() {} }",
        ((Item("struct", "Account", "pub struct Account {\n    pub balance: i64,\n}"),), (), ()),
        ((FIELD,), (), [TYPE]),
        (
            (function("pay", "pub fn pay(&mut self)", "self.balance -= self.fee();", "impl Account"),),
            (),
            [TYPE, (ACCOUNT, "Account.Fee()")],
        ),
        (
            (function("fee", "fn fee(&self) -> i64", f"*Rc::new({fee})", "impl Account"),),
            ["std::rc::Rc"],
            [TYPE],
        ),
    )


WHOLE = """\
use std::rc::Rc;

pub struct Account {
    pub balance: i64,
}

impl Account {
    pub fn pay(&mut self) {
        self.balance -= self.fee();
    }

    fn fee(&self) -> i64 {
        *Rc::new(5)
    }
}
"""


class Port:
    def __init__(self, root):
        self.root = root
        self.file = root / "src/bank/account.rs"
        self.drafts = {ACCOUNT: account()}
        self.blueprints = [Blueprint("Bank", {ACCOUNT: PurePosixPath(ACCOUNT)})]
        self.entries = {}
        self.recorded = {}

    def place(self, *chosen, **options):
        layout = Layout(self.root, self.blueprints, Files(), {})
        placement = Placement(layout, Files(), self.drafts.__getitem__, self.entries.get, self.recorded)
        everything = [draft for found in self.drafts.values() for draft in found]
        for draft in [everything[at] for at in chosen] or everything:
            placement.place(draft, **options)
        write(placement.finish())
        for key, placed in placement.placed.items():
            if placed.is_current:
                self.recorded[key] = Earlier(placed.items, placed.draft.uses)
        return {name: placed.outcome for (_, name), placed in placement.placed.items()}

    def redraft_fee(self, body, *uses):
        item = function("fee", "fn fee(&self) -> i64", body, "impl Account")
        self.drafts[ACCOUNT][3] = replace(self.drafts[ACCOUNT][3], items=(item,), uses=frozenset(uses))
        self.place()

    def edit(self, old, new):
        assert old in self.file.read_text()
        self.file.write_text(self.file.read_text().replace(old, new))

    def cargo(self, *arguments):
        environment = {**os.environ, "CARGO_TARGET_DIR": str(self.root / "target"), "RUSTFLAGS": "-D warnings"}
        command = [require("cargo"), *arguments]
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def port(tmp_path):
    return Port(tmp_path)


def test_the_order_of_porting_does_not_change_the_file(tmp_path):
    for number, order in enumerate(itertools.permutations(range(4))):
        port = Port(tmp_path / str(number))
        for at in order:
            port.place(at)
        assert port.file.read_text() == WHOLE


def test_one_method_brings_its_struct_and_stubs_and_compiles(port):
    brought = {"Account": "written", "Account.Balance": "unchanged", "Account.Fee()": "stubbed"}
    assert port.place(2) == {"Account.Pay()": "written", **brought}
    assert port.file.read_text() == WHOLE.replace("*Rc::new(5)", "todo!()").removeprefix("use std::rc::Rc;\n\n")
    assert (port.root / "src/lib.rs").read_text() == "#![allow(dead_code)]\n\npub mod bank;\n"
    port.cargo("check", "--quiet")
    port.cargo("fmt", "--check")


def test_an_untouched_draft_is_refreshed_even_after_reformatting(port):
    port.place()
    port.edit("{\n        *Rc::new(5)\n    }", "{ *Rc::new(5) }")
    port.drafts[ACCOUNT] = account(fee="6")
    assert port.place()["Account.Fee()"] == "written"
    assert port.file.read_text() == WHOLE.replace("(5)", "(6)")


@pytest.mark.parametrize("edit", ["*Rc::new(7)", "*Rc::new(5) // cents"])
def test_an_edit_is_kept_unless_forced(port, edit):
    port.place()
    port.edit("*Rc::new(5)", edit)
    port.file.write_text(port.file.read_text() + "\nfn mine() {}\n")
    edited = port.file.read_text()
    assert port.place()["Account.Fee()"] == "kept"
    assert port.file.read_text() == edited
    assert port.place(force=True)["Account.Fee()"] == "overwritten"
    assert port.file.read_text() == WHOLE + "\nfn mine() {}\n"


def test_a_skeleton_never_replaces_a_body(port):
    port.place(3)
    port.place(skeleton=True)
    assert port.file.read_text() == WHOLE.replace("self.balance -= self.fee();", "todo!()")


def test_items_fit_into_a_file_that_a_person_wrote(port):
    port.file.parent.mkdir(parents=True)
    mine = "pub struct Account {\n\tid: u8 // mine\n}\n\nimpl Account {\n\tfn fee(&self) -> i64 { 1 }\n}"
    port.file.write_bytes(mine.replace("\n", "\r\n").encode())
    port.place()
    assert port.file.read_bytes().decode() == (
        "pub struct Account {\n\tid: u8, // mine\n\tpub balance: i64,\n}\n\nimpl Account {\n"
        "\tpub fn pay(&mut self) {\n\t    self.balance -= self.fee();\n\t}\n\n\tfn fee(&self) -> i64 { 1 }\n}"
    ).replace("\n", "\r\n")


def test_a_file_that_is_being_typed_is_refused_whole(port):
    port.file.parent.mkdir(parents=True)
    port.file.write_text("impl Account {\n    fn pay(&mut self) {\n")
    with pytest.raises(AutoClaudeError, match=r"account\.rs has a syntax error"):
        port.place()
    assert not (port.root / "Cargo.toml").exists()


def test_an_item_that_a_draft_no_longer_has_is_removed(port):
    port.place()
    renamed = function("charge", "fn charge(&self) -> i64", "5", "impl Account")
    port.drafts[ACCOUNT][3] = replace(port.drafts[ACCOUNT][3], items=(renamed,))
    port.place(3)
    assert "fn charge" in port.file.read_text()
    assert "fn fee" not in port.file.read_text()


def test_imports_follow_a_refreshed_draft(port):
    port.place()
    port.redraft_fee("*Rc::new(5)", "other::Rc")
    assert port.file.read_text() == WHOLE.replace("std::rc", "other")
    port.redraft_fee("5")
    assert port.file.read_text().startswith("pub struct")


def test_an_import_that_a_person_uses_stays(port):
    port.place()
    port.file.write_text(WHOLE + "\ntype Mine = Rc<u8>;\n")
    port.redraft_fee("5")
    assert port.file.read_text().startswith("use std::rc::Rc;")


def test_the_dotnet_module_only_grows_and_keeps_edits(port):
    support = port.root / "src/dotnet.rs"
    port.redraft_fee('"é".utf16_len() as i64', "crate::dotnet::Utf16")
    mine = "\n/// Mine.\npub fn mine() {}\n"
    support.write_text(support.read_text() + mine)
    body = 'dotnet::compare_f64(1.0, 2.0) as i64 + "é".char_at(0) as i64'
    port.redraft_fee(body, "crate::dotnet", "crate::dotnet::Utf16")
    assert mine in support.read_text()
    port.cargo("check", "--quiet")
    port.cargo("fmt", "--check")


def test_a_trait_impl_is_completed_with_stubs(port):
    block = "impl Shape for Dot"
    needs = [(ACCOUNT, "Shape"), (ACCOUNT, "Dot")]
    port.drafts[ACCOUNT] = drafts(
        ACCOUNT,
        "interface Shape { int A(); int B(); } class Dot : Shape { int A() => 1; int B() => 2; }",
        ((Item("trait", "Shape", "/// A shape.\npub trait Shape {}"),), (), ()),
        ((Item("fn", "a", "fn a(&self) -> i32;", "pub trait Shape"),), (), needs[:1]),
        ((Item("fn", "b", "fn b(&self) -> i32;", "pub trait Shape"),), (), needs[:1]),
        ((Item("struct", "Dot", "pub struct Dot;"),), (), ()),
        ((function("a", "fn a(&self) -> i32", "1", block),), (), needs),
        ((function("b", "fn b(&self) -> i32", "2", block),), (), needs),
    )
    assert port.place(4)["Dot.B()"] == "stubbed"
    port.cargo("check", "--quiet")
    port.cargo("fmt", "--check")


def test_several_modules_make_a_workspace_that_runs(port):
    body = 'let mut account = Account { balance: 9 };\n    account.pay();\n    println!("{}", account.balance);'
    port.drafts["Program.cs"] = drafts(
        "Program.cs",
        "Run();",
        ((function("main", "pub fn main()", body),), ["bank::bank::account::Account"], [TYPE]),
    )
    program = {"Program.cs": PurePosixPath("Program.cs")}
    port.blueprints += [
        Blueprint("Rules", {}, ("Bank",)),
        Blueprint("App", program, ("Rules",), ("Program.cs",)),
        Blueprint("App.Tests", {}, ("App",)),
    ]
    port.entries["app"] = "Program.cs"
    port.place()
    assert port.cargo("run", "--quiet") == "4\n"
    port.cargo("fmt", "--check")
