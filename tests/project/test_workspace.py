"""Finding a workspace, its settings, its roots and its conventions."""

import json
import shutil
from pathlib import Path, PureWindowsPath

import pytest

from autoclaude.errors import AutoClaudeError
from autoclaude.project import conventions
from autoclaude.project.layout import Project
from autoclaude.project.roots import portable_key
from autoclaude.project.settings import Settings, default_document


@pytest.fixture(autouse=True)
def _own_user_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user"))


@pytest.fixture
def home(tmp_path):
    for folder in ("code/port", "code/neo/src"):
        (tmp_path / folder).mkdir(parents=True)
    return (tmp_path / "code/port").resolve()


def configured(home, content):
    (home / ".autoclaude").mkdir(exist_ok=True)
    (home / ".autoclaude/memory.json").write_bytes(
        content if isinstance(content, bytes) else json.dumps(content).encode()
    )
    return Project.at(home)


def test_the_repositorys_file_holds_the_defaults():
    assert json.loads((Path(__file__).parents[2] / ".autoclaude/memory.json").read_text()) == default_document()


def test_looking_creates_nothing_and_the_nearest_workspace_is_found(home):
    inner = home / "a/b"
    (inner / ".autoclaude").mkdir(parents=True)
    project = Project.find(inner)
    assert (project.root, project.exists, project.settings) == (inner, False, Settings())
    assert (project.roots.rust, project.roots.csharp) == (inner / "rust", (inner,))
    assert list((inner / ".autoclaude").iterdir()) == []
    Project.at(home).create()
    assert Project.find(inner).root == home


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_settings_as_editors_save_them(home, encoding):
    text = '{ // ours\r\n "memory": { /* "x": 1, */ "database": "a//b,}.db", "pruneDays": 7, },\r\n}'
    project = configured(home, text.encode(encoding))
    assert (project.settings.database, project.settings.prune_days) == ("a//b,}.db", 7)
    project.create()
    assert project.settings_file.read_bytes() == text.encode(encoding)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ({"memory": {"pruneDays": "30"}}, "memory.pruneDays"),
        ({"memory": {"maxMemoryMB": True}}, "memory.maxMemoryMB"),
        ({"memory": {"syncInterval": -1}}, "memory.syncInterval"),
        ({"memory": {"enabled": 1}}, "memory.enabled"),
        ({"memory": {"database": ""}}, "memory.database"),
        ({"memory": []}, '"memory"'),
        ({"roots": {"csharp": "src"}}, "roots.csharp"),
        ({"build": {"configuration": "Release "}}, "build.configuration"),
        ([], "JSON object"),
        (b'{\n"memory" {}}', "line 2"),
        (b"[" * 100_000, "nested"),
    ],
    ids=range(11),
)
def test_a_bad_setting_is_named(home, content, named):
    with pytest.raises(AutoClaudeError, match=named):
        _ = configured(home, content).settings


def test_an_unknown_key_warns_with_the_nearest(home):
    first, second = configured(home, {"memory": {"prunedays": 1}, "autoprune": False}).settings.warnings
    assert '"memory.prunedays"' in first and '"memory.pruneDays"' in first
    assert '"memory.autoprune"' in second


@pytest.mark.parametrize("name", ["../../x.db", "..\\x.db", "/tmp/x.db", "C:\\x.db", "~/x.db", ".", "memory.json"])
def test_the_database_stays_in_its_folder(home, name):
    with pytest.raises(AutoClaudeError, match=r"memory\.database"):
        _ = configured(home, {"memory": {"database": name}}).database


@pytest.mark.parametrize("roots", [{"rust": "../neo"}, {"csharp": ["../neo"]}, {"rust": "link"}])
def test_the_shared_file_cannot_reach_outside(home, roots):
    (home / "link").symlink_to(home.parent / "neo")
    with pytest.raises(AutoClaudeError, match="outside the workspace"):
        _ = configured(home, {"roots": roots}).roots


def test_a_linked_folder_cannot_reach_outside(home):
    (home / ".autoclaude").symlink_to(home.parent / "neo/src")
    with pytest.raises(AutoClaudeError, match="outside the workspace"):
        Project.at(home).create()
    assert list((home.parent / "neo/src").iterdir()) == []


def test_a_sibling_clone_is_named_in_the_workspace_and_located_by_the_user(home):
    project = Project.at(home).create(rust=".", csharp=["../neo"])
    file = home.parent / "neo/src/A.cs"
    assert (project.roots.rust, project.roots.csharp) == (home, (home.parent / "neo",))
    assert (project.roots.key(file), project.roots.display(file)) == ("@neo/src/A.cs", "../neo/src/A.cs")
    assert project.roots.path("@neo\\src\\A.cs") == file
    assert ".." not in project.settings_file.read_text()
    assert project.create(csharp=["../neo"]).settings == project.settings
    with pytest.raises(AutoClaudeError, match="outside"):
        project.roots.path("@neo/../secret")


def test_folders_that_move_together_keep_their_roots(home, tmp_path):
    Project.at(home).create(csharp=["../neo"])
    moved = home.parent.rename(tmp_path / "moved").resolve()
    assert Project.at(moved / "port").roots.csharp == (moved / "neo",)


def test_a_teammate_says_where_their_clone_is(home, tmp_path, monkeypatch):
    shared = Project.at(home).create(csharp=["../neo"]).settings_file.read_bytes()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "teammate"))
    with pytest.raises(AutoClaudeError, match="init --csharp neo=DIR"):
        _ = Project.at(home).roots
    upstream = (home.parent / "neo").rename(home.parent / "upstream")
    project = Project.at(home).create(csharp=["neo=../upstream"])
    assert (project.roots.key(upstream / "A.cs"), project.settings_file.read_bytes()) == ("@neo/A.cs", shared)


def test_a_copy_of_a_workspace_does_not_inherit_where_it_may_write(home):
    assert Project.at(home).create(rust="../out").roots.rust == home.parent / "out"
    with pytest.raises(AutoClaudeError, match="init --rust out=DIR"):
        _ = Project.at(shutil.copytree(home, home.parent / "copy")).roots


def test_keys_ignore_the_case_of_a_drive_and_the_kind_of_slash():
    assert portable_key(PureWindowsPath("c:/Work/Port\\Src\\A.cs"), PureWindowsPath("C:\\work\\port"), {}) == "Src/A.cs"


def test_conventions_keep_comments_and_line_ends(tmp_path):
    path = tmp_path / "conventions.toml"
    assert conventions.load_conventions(path) == {}
    path.write_bytes(b'\xef\xbb\xbf# ours\r\nerror = "anyhow"\r\n')
    conventions.set_convention(path, 'types."Bank.Account".shared', conventions.parse_value("true"))
    conventions.set_convention(path, "overflow", conventions.parse_value('wrap"\n[x]'))
    assert dict(conventions.flatten(conventions.load_conventions(path))) == {
        "error": "anyhow",
        "overflow": 'wrap"\n[x]',
        'types."Bank.Account".shared': True,
    }
    assert conventions.unset_convention(path, 'types."Bank.Account".shared')
    assert conventions.unset_convention(path, "overflow")
    assert not conventions.unset_convention(path, "error.kind")
    assert path.read_bytes().strip() == b'# ours\r\nerror = "anyhow"'


@pytest.mark.parametrize(("text", "key"), [("a = 1", "a.b"), ("[a]\nb = 1", "a"), ("", "a b"), ("a = ", "b")])
def test_a_convention_that_cannot_be_set_loses_nothing(tmp_path, text, key):
    path = tmp_path / "conventions.toml"
    path.write_text(text)
    with pytest.raises(AutoClaudeError):
        conventions.set_convention(path, key, 2)
    assert path.read_text() == text
