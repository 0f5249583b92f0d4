"""Packages the extension, installs it in code-server, and opens windows on it."""

import importlib
import os
from functools import partial

import pytest

from editor.workbench import CHROMIUM_FLAGS, PATIENCE_SECONDS, CodeServer, warehouse, window_on
from support.tools import require


@pytest.fixture(scope="session")
def playwright():
    load = importlib.import_module if os.environ.get("CI") else pytest.importorskip
    return load("playwright.sync_api")


@pytest.fixture(scope="session")
def expect(playwright):
    playwright.expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    return playwright.expect


@pytest.fixture(scope="module")
def browser(playwright):
    chromium = require("chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def code_server(tmp_path_factory):
    installation = CodeServer(require("code-server"), tmp_path_factory.mktemp("code-server"))
    installation.install_extension(require("npm"))
    return installation


@pytest.fixture
def workspace(tmp_path):
    return warehouse(tmp_path / "entrepôt port")


@pytest.fixture
def new_window(browser, code_server, tmp_path_factory, request):
    """Each test has a user directory of its own, in which VS Code has never run."""
    return partial(window_on, browser, code_server, tmp_path_factory.mktemp(request.node.name[5:25]))
