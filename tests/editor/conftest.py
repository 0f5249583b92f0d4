"""Packages the extension, installs it in code-server, and opens windows on it."""

import importlib
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from editor.workbench import PATIENCE_SECONDS, CodeServer, Workbench
from support.tools import require

CHECKOUT = Path(__file__).resolve().parents[2]
SCREENSHOTS = CHECKOUT / "build" / "screenshots"
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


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
    # A copy, so that parallel test processes do not build over each other.
    extension = installation.home / "source"
    shutil.copytree(CHECKOUT / "extension", extension, ignore=shutil.ignore_patterns("node_modules", "dist", "*.vsix"))
    subprocess.run([require("npm"), "--prefix", extension, "run", "package"], check=True)
    installation.install(extension / "autoclaude-memory.vsix")
    return installation


@pytest.fixture
def workspace(tmp_path):
    folder = tmp_path / "entrepôt port"
    ignore = shutil.ignore_patterns(".autoclaude", "rust", "bin", "obj")
    shutil.copytree(CHECKOUT / "examples" / "warehouse", folder, ignore=ignore)
    return folder


@pytest.fixture
def new_window(browser, code_server, tmp_path_factory, request):
    """Opens a folder in a VS Code that has never run: a new user directory, and new browser storage."""

    @contextmanager
    def open_window(folder, settings=None, ask_for_trust=False):
        with (
            code_server.serve(tmp_path_factory.mktemp("user"), settings or {}, ask_for_trust) as address,
            browser.new_context(viewport={"width": 1280, "height": 800}) as context,
        ):
            context.set_default_timeout(PATIENCE_SECONDS * 1000)
            window = Workbench(context.new_page(), SCREENSHOTS)
            try:
                window.open_folder(address, folder)
                yield window
            except Exception:
                window.screenshot(f"failed-{request.node.name}")
                raise

    return open_window
