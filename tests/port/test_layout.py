"""Which crate and file each C# file goes to."""

from pathlib import PurePosixPath

import pytest

from autoclaude.port.files import Files
from autoclaude.port.layout import Blueprint, Layout


def blueprint(name, *paths, **more):
    return Blueprint(name, {path: PurePosixPath(path) for path in paths}, **more)


def files_of(root, *blueprints, placed=None):
    layout = Layout(root, blueprints, Files(), placed or {})
    return [layout.places[path].file.relative_to(root).as_posix() for each in blueprints for path in each.files]


@pytest.mark.parametrize(
    ("csharp", "rust"),
    [
        ("IO/HTTPClient2Pool.cs", "io/http_client2_pool.rs"),
        ("Type/Self.cs", "type_/self_.rs"),
        ("Café Größe/Año.Nuevo.cs", "cafe_grosse/ano_nuevo.rs"),
        ("Счёт.cs", "u421_u447_u435_u442.rs"),
        ("2D.cs", "n2_d.rs"),
        ("Main.cs", "main_.rs"),
        ("Lib.cs", "lib_.rs"),
        ("Dotnet.cs", "dotnet_.rs"),
        ("Bin/Mod.cs", "bin_/mod_.rs"),
        ("Tools/Main.cs", "tools/main.rs"),
        ("Box{T}.cs", "box_t.rs"),
    ],
)
def test_a_file_is_mirrored_under_a_name_that_rustc_accepts(tmp_path, csharp, rust):
    assert files_of(tmp_path, blueprint("App", csharp)) == [f"src/{rust}"]


def test_namesakes_are_numbered_and_a_placed_file_never_moves(tmp_path):
    module = blueprint("App", "FooBar.cs", "Foo_Bar.cs")
    assert files_of(tmp_path, module) == ["src/foo_bar.rs", "src/foo_bar_2.rs"]
    placed = {"Foo_Bar.cs": tmp_path / "src/foo_bar.rs"}
    assert files_of(tmp_path, module, placed=placed) == ["src/foo_bar_2.rs", "src/foo_bar.rs"]


def test_the_entry_point_is_main_rs_unless_another_crate_needs_a_library(tmp_path):
    app = blueprint("My.App", "Program.cs", entry_files=("Program.cs",))
    assert files_of(tmp_path, app) == ["src/main.rs"]
    tests = blueprint("Test", "T.cs", references=("My.App",))
    assert files_of(tmp_path, app, tests) == ["my_app/src/program.rs", "test_/src/t.rs"]


def test_the_users_packages_and_mod_rs_files_are_followed(tmp_path):
    (tmp_path / "Cargo.toml").write_text('[workspace]\nmembers = ["crates/*"]\n')
    (tmp_path / "crates/vm/src/types").mkdir(parents=True)
    (tmp_path / "crates/vm/Cargo.toml").write_text('[package]\nname = "neo-vm"\n')
    (tmp_path / "crates/vm/src/types/mod.rs").write_text("")
    assert files_of(tmp_path, blueprint("Neo.VM", "Types.cs", "Types/Map.cs")) == [
        "crates/vm/src/types/mod.rs",
        "crates/vm/src/types/map.rs",
    ]
