"""Each way of installing the project does the main job, with no help from this checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.tools import require

CHECKOUT = Path(__file__).resolve().parents[2]
EXAMPLE = Path("examples", "warehouse")
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
# These would lead a command back to this checkout.
LEAKS = {"PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}


def run(*command, cwd=None):
    environment = {key: value for key, value in os.environ.items() if key not in LEAKS}
    environment["PYTHONUTF8"] = "1"
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the checkout's files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    run(require("git"), "init", "--bare", folder)
    git = ["git", "--git-dir", folder, "--work-tree", CHECKOUT, "-c", "user.name=Test", "-c", "user.email=test@invalid"]
    run(*git, "add", "--all", cwd=CHECKOUT)
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Snapshot", cwd=CHECKOUT)
    return folder


@pytest.fixture
def clone(repository, tmp_path):
    folder = tmp_path / "my clone"
    run("git", "clone", repository, folder)
    return folder


def check_main_job(autoclaude, workspace):
    shutil.copytree(CHECKOUT / EXAMPLE, workspace, ignore=shutil.ignore_patterns(".autoclaude", "rust", "bin", "obj"))
    run(autoclaude, "init", cwd=workspace)
    converted = json.loads(run(autoclaude, "convert", "--json", cwd=workspace))
    [module] = json.loads(run(autoclaude, "status", "--json", cwd=workspace))["modules"]

    # Library calls are gaps unless the catalogue was installed too.
    assert converted["gaps"] == []
    assert module["members_ported"] == module["members_total"] == converted["members"] > 0
    assert "pub fn pick(&mut self" in next(workspace.rglob("stock_item.rs")).read_text(encoding="utf-8")


def test_a_wheel_and_a_git_url_each_do_the_main_job(repository, clone, tmp_path):
    """In one environment, since installing the dependencies is most of the time."""
    programs = tmp_path / "venv" / PROGRAMS
    pip = [sys.executable, "-m", "pip", "--python", programs.parent, "--disable-pip-version-check"]
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    # This builds the wheel from the source distribution, and so tests both.
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", clone, cwd=tmp_path)
    [wheel] = (tmp_path / "dist").glob("*.whl")

    for number, requirement in enumerate((wheel, f"git+{repository.as_uri()}")):
        run(*pip, "install", "--no-compile", requirement)
        check_main_job(programs / "autoclaude", tmp_path / f"workspace-{number}")
        run(*pip, "uninstall", "--yes", "autoclaude-memory")
        assert shutil.which("autoclaude", path=programs) is None


def test_the_readmes_example_sets_itself_up_and_leaves_the_checkout_clean(clone, tmp_path):
    first = run(sys.executable, clone / "run_example.py", cwd=tmp_path)
    second = run(sys.executable, clone / "run_example.py", cwd=tmp_path)

    assert "Installing" in first
    assert "Installing" not in second
    for output in (first, second):
        rust, progress = output.split("$ autoclaude status")
        assert "pub struct StockItem" in rust
        assert "Warehouse" in progress
    assert run("git", "status", "--porcelain", cwd=clone) == ""

    # The editable install reads the checkout's grammars, and holds no copy that could go stale.
    show = "from autoclaude.resources import GRAMMARS; print(GRAMMARS)"
    assert Path(run(clone / ".venv" / PROGRAMS / "python", "-c", show, cwd=tmp_path).strip()) == clone / "grammars"
    assert list((clone / ".venv").rglob("grammars")) == []


def test_the_converted_example_prints_what_dotnet_prints(tmp_path):
    cargo = require("cargo")
    check_main_job(shutil.which("autoclaude", path=Path(sys.executable).parent), tmp_path / "workspace")

    printed = run(cargo, "run", "--quiet", cwd=tmp_path / "workspace" / "rust")

    assert printed == (CHECKOUT / EXAMPLE / "expected-output.txt").read_text(encoding="utf-8")
