"""`use` and `mod` lines."""

import random
import subprocess

from autoclaude.port.imports import add_module, add_uses, imported
from autoclaude.rust.index import index
from support.tools import require


def with_uses(text, *paths):
    file = index(text)
    add_uses(file, paths)
    return file.text


def test_uses_merge_into_the_users_groups():
    before = "//! Mine.\n\nuse std::collections::HashMap;\n\nuse crate::z::Z; // why\n\nfn a() {}\n"
    assert with_uses(before, "std::collections::BTreeMap", "crate::z::Y", "std::rc::Rc") == (
        "//! Mine.\n\nuse std::collections::{BTreeMap, HashMap};\nuse std::rc::Rc;\n\n"
        "use crate::z::Y;\nuse crate::z::Z; // why\n\nfn a() {}\n"
    )


def test_a_name_that_the_file_already_has_is_not_imported_again():
    before = "use hashbrown::HashMap;\nuse std::{fmt::{self, Write}, rc::*};\n\nstruct Cell;\n"
    paths = ("std::collections::HashMap", "std::fmt", "std::fmt::Write as _", "std::rc::Rc", "std::cell::Cell")
    assert with_uses(before, *paths) == before


def test_the_first_use_goes_below_the_header():
    assert with_uses("// Licence.\n\n/// A.\nfn a() {}\n", "std::rc::Rc") == (
        "// Licence.\n\nuse std::rc::Rc;\n\n/// A.\nfn a() {}\n"
    )


def test_rustfmt_agrees_in_whatever_order_they_are_added():
    chance = random.Random(1)
    parts = ["a", "b_c", "bc", "v2", "v10", "x", "_u", "long_module_name", "B", "Bc", "B_C", "Item2", "Item10"]
    files = []
    for number in range(150):
        file = index(f"fn f{number}() {{}}\n")
        parents = [
            "::".join([chance.choice(["std", "crate", "num_bigint", "super"]), *chance.sample(parts[:8], depth)])
            for depth in (0, 1, 1, 2)
        ]
        leaves = [*parts, *("N" * chance.randint(2, 30) + str(n) for n in range(12))]
        paths = [f"{chance.choice(parents)}::{leaf}" for leaf in chance.sample(leaves, chance.randint(1, len(leaves)))]
        for path in paths:
            add_uses(file, [path])
        assert sorted(imported(file)) == sorted(paths)
        files.append(file.text)
    modules = index("")
    for name in chance.sample(parts[:8], 8):
        add_module(modules, name, public=True)
    text = "\n".join([*files, modules.text])
    command = [require("rustfmt"), "--edition", "2024"]
    assert subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout == text
