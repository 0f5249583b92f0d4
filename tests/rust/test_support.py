"""The `dotnet` module holds what the user's Rust reaches, and no more."""

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.rust.crates import dependency
from autoclaude.rust.support import SupportLibrary, support_module, trait_for_method

SOURCE = """\
//! A file's own heading.

use num_bigint::BigInt;
use std::fmt::{self, Display, Write as _};

/// Doubles.
pub fn twice(n: i32) -> i32 {
    let unrelated = n;
    helper(unrelated)
}

fn helper(n: i32) -> i32 {
    n * 2
}

pub fn unrelated(text: &mut String) {
    write!(text, "{LIMIT}").unwrap();
}

const LIMIT: i32 = 3;

#[derive(Clone)]
pub struct Dice(u8);

impl Dice {
    pub fn roll(&self) {}

    pub fn shake(&self) {}
}

impl Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad("dice")
    }
}

pub trait Size {
    fn wide(&self) -> bool;

    fn tall(&self) -> bool;
}

impl Size for BigInt {
    fn wide(&self) -> bool {
        true
    }

    fn tall(&self) -> bool {
        false
    }
}

pub enum Face {
    Mark,
    Dice(Dice),
}

pub trait Mark {}

macro_rules! mark {
    ($($t:ty),*) => {$(impl Mark for $t {})*};
}

mark!(i32, i64);
mark!(Dice);

macro_rules! kind {
    ($name:ident, $parent:expr) => {
        pub static $name: u8 = $parent + 1;
    };
}

kind!(ROOT, 0);
kind!(LEAF, ROOT);

thread_local! {
    pub static DEPTH: u8 = const { 0 };
}
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dotnet")
    (folder / "sample.rs").write_text(SOURCE)
    return SupportLibrary(folder)


@pytest.mark.parametrize(
    ("rust", "kept", "dropped"),
    [
        ("dotnet::twice(1)", ["/// Doubles.", "fn helper"], ["fn unrelated", "use ", "own heading", "Dice"]),
        ("use crate::dotnet::{self, twice as unrelated};", ["fn twice"], ["fn unrelated"]),
        ("use crate::dotnet::*; twice(1)", ["fn twice"], ["Dice"]),
        ('println!("{}", dotnet::unrelated(s))', ["const LIMIT", "use std::fmt::Write as _;"], ["Display"]),
        ("dotnet::Dice(1).roll()", ["#[derive(Clone)]", "fn roll", "impl Display", "use std::fmt;"], ["shake", "Mark"]),
        ("dotnet::Dice(1)", ["struct Dice"], ["impl Dice"]),
        ("x.wide()", ["trait Size"], ["tall", "BigInt"]),
        ("num_bigint::BigInt::ZERO.wide()", ["impl Size for BigInt", "use num_bigint::BigInt;"], ["tall"]),
        ("T: dotnet::Mark", ["macro_rules! mark", "mark!(i32, i64);"], ["Dice"]),
        ("dotnet::Dice: dotnet::Mark", ["mark!(Dice);"], ["kind"]),
        ("dotnet::Face", ["struct Dice"], ["trait Mark"]),
        ("dotnet::ROOT", ["macro_rules! kind", "kind!(ROOT, 0);"], ["LEAF"]),
        ("dotnet::LEAF", ["kind!(ROOT, 0);", "kind!(LEAF, ROOT);"], ["DEPTH"]),
        ("dotnet::DEPTH", ["thread_local!"], ["ROOT"]),
    ],
)
def test_only_what_is_reached_is_kept(library, rust, kept, dropped):
    text = library.shake([rust]).text
    assert [part for part in kept if part not in text] == []
    assert [part for part in dropped if part in text] == []


def test_only_crates_that_the_kept_items_use_are_reported(library):
    assert library.shake(["x.wide()", "regex::escape(s)"]).crates == set()
    assert library.shake(["x.wide()", "use num_bigint::BigInt;"]).crates == {"num-bigint"}


def test_strings_and_comments_use_nothing():
    rust = 'fn main() { let q = \'"\'; print!("dotnet::align {}", r#"" x.text()"#); } // dotnet::compare'
    assert support_module([rust]).text == ""


@pytest.mark.parametrize(
    ("method", "path"), [("text", "crate::dotnet::Text"), ("to_i32", "num_traits::ToPrimitive"), ("len", None)]
)
def test_the_trait_to_import_for_a_method(method, path):
    assert trait_for_method(method) == path


def test_a_dependency_is_found_by_either_spelling():
    assert dependency("num_bigint") == dependency("num-bigint")
    assert "macros" in dependency("tokio")["features"]
    with pytest.raises(AutoClaudeError, match="left_pad"):
        dependency("left_pad")
