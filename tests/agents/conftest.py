import json
import os
from contextlib import closing

import pytest
from typer.testing import CliRunner

from autoclaude.agents.notes import meaning
from autoclaude.cli.app import app
from autoclaude.errors import AutoClaudeError
from autoclaude.project.fleet import URL_VARIABLE
from autoclaude.workspace import Workspace
from support.porting import bank
from support.postgres import Server
from support.tools import require


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
    monkeypatch.delenv(URL_VARIABLE, raising=False)


@pytest.fixture(scope="session")
def postgres():
    pytest.importorskip("psycopg2")
    server = Server()
    yield server
    server.remove()


@pytest.fixture(params=["sqlite", "postgres"])
def arbiter(request, monkeypatch):
    """Runs a test with the queue in each kind of database."""
    if request.param == "postgres":
        monkeypatch.setenv(URL_VARIABLE, request.getfixturevalue("postgres").new_database())


@pytest.fixture
def workspace(tmp_path):
    Workspace.initialise(bank(tmp_path), None, [])
    with closing(Workspace(tmp_path)) as opened:
        yield opened


@pytest.fixture
def cargo():
    return require("cargo")


@pytest.fixture
def model():
    try:
        meaning.load()
    except meaning.Unavailable as reason:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(reason))


@pytest.fixture
def command(tmp_path):
    """Runs the command line in this process. It gives the JSON, or with `text=True` what a person would read."""

    def run(*arguments, text=False, typed=None):
        line = ["-C", str(tmp_path), *map(str, arguments), *([] if text else ["--json"])]
        try:
            done = CliRunner().invoke(app, line, input=typed, catch_exceptions=False)
        except AutoClaudeError as error:
            return {"error": str(error)}
        assert done.exit_code != 2, done.output
        return done.output if text else json.loads(done.stdout)

    return run
