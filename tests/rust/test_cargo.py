"""Editing Cargo.toml."""

import tomllib

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.rust.cargo import Manifest


def test_a_users_manifest_keeps_its_comments_and_versions():
    text = '# Mine.\n[package]\nname = "my-bank"\n\n[dependencies]\nnum_bigint = "0.3" # old\n'
    manifest = Manifest(text, "Cargo.toml")
    manifest.declare_package("bank")
    manifest.add_dependency("num-bigint", "0.4")
    manifest.add_dependency("rand", {"version": "0.9", "features": ["std"]})
    assert manifest.text == text + 'rand = { version = "0.9", features = ["std"] }\n'
    assert manifest.library == "my_bank"


def test_a_package_that_gains_members_still_builds_them_all():
    manifest = Manifest('[package]\nname = "a"\n', "Cargo.toml")
    for folder in ("b", "c", "b"):
        manifest.add_member(folder)
    assert tomllib.loads(manifest.text)["workspace"] == {"members": ["b", "c"], "default-members": [".", "b", "c"]}


def test_a_member_that_a_glob_covers_is_not_listed():
    manifest = Manifest('[workspace]\nmembers = ["crates/*"]\n', "Cargo.toml")
    manifest.add_member("crates/a")
    assert manifest.members == ["crates/*"]


@pytest.mark.parametrize("text", ["[package", "package = 1"])
def test_a_broken_manifest_is_named(text):
    with pytest.raises(AutoClaudeError, match=r"rust/Cargo\.toml"):
        Manifest(text, "rust/Cargo.toml")
