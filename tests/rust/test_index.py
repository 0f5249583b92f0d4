"""The index of a user's Rust file."""

import pytest

from autoclaude.rust.index import Address, index
from autoclaude.rust.index_tokens import digest, reindent

SOURCE = """\
//! Accounts, é.
#![allow(dead_code)]

use std::fmt;

// ---- types ----

/// An account.

#[derive(Debug)]
pub struct Account<T> {
    /// Cents.
    pub balance: i64, // never negative
    owner: T
}

impl<T: Clone> Account<T> {
    pub fn deposit(&mut self) {
        todo!()
    }

    fn audit(&self) -> &str {
        if self.balance < 0 { todo!("x.Foo()") }
        "todo!()"
    }

    fn name(&self) -> &str { "todo!()" } // todo!()
}

impl<T> fmt::Display for Account<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { Ok(()) }
}

thread_local! {
    static COUNT: i32 = 0;
}

#[cfg(test)]
mod tests {
    fn check() {}
}
"""


def entry(kind, path):
    [located] = index(SOURCE).find(Address(kind, path))
    return located.entry


def test_items_are_found_by_address():
    paths = [located.address.path for located in index(SOURCE).walk() if located.address.kind in ("fn", "field")]
    assert paths == [
        "Account.balance",
        "Account.owner",
        "Account::deposit",
        "Account::audit",
        "Account::name",
        "<Account<T> as Display>::fmt",
        "tests::check",
    ]
    assert entry("macro", "COUNT").text.startswith("thread_local!")


def test_an_item_owns_its_attributes_and_comments_but_not_a_heading():
    assert entry("struct", "Account").text.startswith("/// An account.")
    assert entry("field", "Account.balance").unindented == "/// Cents.\npub balance: i64, // never negative"


def test_stubs_and_gaps_are_told_from_strings_and_comments():
    found = [entry("fn", f"Account::{name}") for name in ("deposit", "audit", "name")]
    assert [(item.is_stub, item.has_gap) for item in found] == [(True, True), (False, True), (False, False)]


def test_every_prefix_of_a_file_prints_back_as_it_was():
    for end in range(len(SOURCE) + 1):
        assert index(SOURCE[:end]).text == SOURCE[:end]


@pytest.mark.parametrize(
    ("text", "sound"),
    [("fn a() { let x = ; }\nfn b() {}", True), ("impl A {\n fn a() {\n fn b() {}\n}", False), ("fn a( {", False)],
)
def test_only_an_error_that_hides_the_items_makes_a_file_unsound(text, sound):
    assert index(text).sound is sound


def test_a_digest_ignores_layout_but_not_comments_or_strings():
    plain = digest('fn a(x: i32) { f("a b") }')
    assert digest('fn a(\n\tx: i32,\n) {\n\tf("a b")\n}') == plain
    assert digest('fn a(x: i32) { f("a  b") }') != plain
    assert digest('fn a(x: i32) { f("a b") /* why */ }') != plain


def test_indenting_leaves_the_inside_of_strings():
    text = 'fn a() {\n    let q = \'"\';\n\n    r#"x\n"y"#\n}'
    assert reindent(text, "", "  ") == 'fn a() {\n      let q = \'"\';\n\n      r#"x\n"y"#\n  }'
