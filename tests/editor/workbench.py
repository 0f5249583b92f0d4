"""Real VS Code for tests: code-server, seen through Chromium."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

PATIENCE_SECONDS = 90
USER_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "extensions.ignoreRecommendations": True,
    "security.workspace.trust.startupPrompt": "always",
}


def eventually(read):
    """Waits until `read` gives something true, and gives that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := read()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return value


class CodeServer:
    """An installation of code-server with extensions of its own."""

    def __init__(self, program, home):
        self.program = program
        self.home = home
        self.environment = {
            **os.environ,
            # No extension starts under an older Node than the one that comes with code-server.
            # The extension's default command finds the server that is installed beside this Python.
            "PATH": os.pathsep.join([str(Path(program).parent), str(Path(sys.executable).parent), os.environ["PATH"]]),
            # As when it is started from a terminal. Otherwise VS Code takes PATH from a login shell.
            "VSCODE_CLI": "1",
            "EXTENSIONS_GALLERY": "{}",
            **{f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "CACHE")},
        }

    def command(self, profile, *arguments):
        return [self.program, "--user-data-dir", profile, "--extensions-dir", self.home / "extensions", *arguments]

    def install(self, vsix):
        subprocess.run(self.command(self.home / "user", "--install-extension", vsix), env=self.environment, check=True)

    @contextmanager
    def serve(self, profile, machine_settings, ask_for_trust):
        """Runs on a free port with a new user directory, and gives the address."""
        for scope, settings in (("User", USER_SETTINGS), ("Machine", machine_settings)):
            (profile / scope).mkdir()
            (profile / scope / "settings.json").write_text(json.dumps(settings))
        flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none"]
        flags += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
        flags += [] if ask_for_trust else ["--disable-workspace-trust"]
        log = profile / "code-server.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                self.command(profile, *flags),
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            yield eventually(lambda: re.search(r"listening on (http://\S+)", log.read_text()))[1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class Workbench:
    """One window, driven as a user drives it."""

    def __init__(self, page, screenshots):
        self.page = page
        self.screenshots = screenshots
        self.progress = page.locator('[id="autoclaude.autoclaude-memory.progress"]')
        self.cursor = page.locator('[id="status.editor.selection"]')
        self.tabs = page.locator(".tabs-container .tab")
        self.active_tab = page.locator(".editor-group-container.active .tab.active")
        self.notifications = page.locator(".notification-toast .notification-list-item")

    def open_folder(self, address, folder):
        self.page.goto(f"{address}?folder={quote(str(folder))}")
        self.page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()

    def open_file(self, name):
        self.page.locator(".explorer-folders-view").get_by_text(name, exact=True).dblclick()
        self.editor(name).wait_for()

    def editor(self, name):
        """The visible text of a file."""
        return self.page.locator(f'.monaco-editor[data-uri$="{name}"] .view-lines').first

    def go_to(self, line, column):
        self._type_in_picker("Control+g", f":{line}:{column}", row=f"{line}")
        self.cursor.filter(has_text=f"Ln {line}, Col {column}").wait_for()

    def run(self, command):
        self._type_in_picker("F1", f">{command}", row=command)

    def reload(self):
        with self.page.expect_event("load"):
            self.run("Developer: Reload Window")

    def code_actions(self):
        self.page.keyboard.press("Control+Period")
        rows = self.page.locator(".action-widget .monaco-list-row.action")
        rows.first.wait_for()
        return rows

    def choose(self, row):
        # The menu ignores clicks until the mouse has moved over it.
        box = row.bounding_box()
        self.page.mouse.move(box["x"] + 10, box["y"] + 5)
        self.page.mouse.move(box["x"] + 30, box["y"] + 10, steps=3)
        row.click()

    def screenshot(self, name):
        self.page.screenshot(path=self.screenshots / f"{name}.png")

    def _type_in_picker(self, key, text, row):
        self.page.keyboard.press(key)
        self.page.locator(".quick-input-box input").fill(text)
        self.page.locator(".quick-input-list .monaco-list-row.focused").filter(has_text=row).wait_for()
        self.page.keyboard.press("Enter")
