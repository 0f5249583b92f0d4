"""Real VS Code for tests: code-server, seen through Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

CHECKOUT = Path(__file__).resolve().parents[2]
SCREENSHOTS = CHECKOUT / "build" / "screenshots"
PATIENCE_SECONDS = 240
INSTALLED_SERVER = {"autoclaude.server.command": [sys.executable, "-m", "autoclaude", "serve"]}
"""Spares a window the extension's own installation."""
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
USER_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "window.autoDetectColorScheme": True,
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "extensions.ignoreRecommendations": True,
    "security.workspace.trust.startupPrompt": "always",
}
TOPS = "elements => elements.map(element => element.getBoundingClientRect().top)"
SHIPPING = """\
namespace Warehouse;

public static class Shipping
{
    public static int Postage(int grams)
    {
        return Carrier.Quote(grams);
    }

    public static bool IsFree(long cents)
    {
        return cents >= 5000;
    }
}
"""
RETURNS = """\
namespace Warehouse;

public static class Returns
{
    public static int Label(int grams)
    {
        return Carrier.Quote(grams + 120);
    }

    public static bool IsRefunded(long cents)
    {
        return cents >= 900;
    }
}
"""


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
            # The extension finds this Python.
            "PATH": os.pathsep.join([str(Path(program).parent), str(Path(sys.executable).parent), os.environ["PATH"]]),
            # As when it is started from a terminal. Otherwise VS Code takes PATH from a login shell.
            "VSCODE_CLI": "1",
            "EXTENSIONS_GALLERY": "{}",
            **{f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "CACHE")},
        }

    def command(self, profile, *arguments):
        return [self.program, "--user-data-dir", profile, "--extensions-dir", self.home / "extensions", *arguments]

    def install_extension(self, npm):
        extension, vsix = CHECKOUT / "extension", self.home / "autoclaude-memory.vsix"
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        # Parallel test processes must not build over each other.
        with FileLock(CHECKOUT / "build" / "extension.lock"):
            if not (extension / "node_modules").exists():
                subprocess.run([npm, "ci", "--ignore-scripts"], cwd=extension, check=True)
            environment = {**os.environ, "PYTHON": sys.executable}
            subprocess.run([npm, "run", "vsix", "--", "--out", vsix], cwd=extension, env=environment, check=True)
        subprocess.run(self.command(self.home / "user", "--install-extension", vsix), env=self.environment, check=True)

    @contextmanager
    def serve(self, profile, machine_settings, ask_for_trust):
        """Runs on a free port, and gives the address."""
        for scope, settings in (("User", USER_SETTINGS), ("Machine", machine_settings)):
            (profile / scope).mkdir(exist_ok=True)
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

    def __init__(self, page):
        self.page = page
        self.progress = page.locator('[id="autoclaude.autoclaude-memory.progress"]')
        self.meanwhile = page.locator('[id="autoclaude.autoclaude-memory.meanwhile"]')
        self.cursor = page.locator('[id="status.editor.selection"]')
        self.groups = page.locator(".editor-group-container")
        self.tabs = page.locator(".tabs-container .tab .label-name")
        self.active_tab = page.locator(".editor-group-container.active .tab.active .label-name")
        self.notifications = page.locator(".notification-toast .notification-list-item")
        self.hover = page.locator(".monaco-hover:visible").first
        self.picks = page.locator(".quick-input-list .monaco-list-row")

    def open_folder(self, address, folder):
        kind = "workspace" if folder.suffix == ".code-workspace" else "folder"
        self.page.goto(f"{address}?{kind}={quote(str(folder))}")
        self.page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()

    def open_file(self, name):
        self._type_in_picker("Control+p", name, row=Path(name).name)
        self.focused(Path(name).name).wait_for()
        self.run("View: Keep Editor")

    def editor(self, name):
        """The visible text of a file."""
        return self.page.locator(f'.monaco-editor[data-uri$="{name}"] .view-lines').first

    def focused(self, name):
        return self.page.locator(f'.monaco-editor.focused[data-uri$="{name}"]')

    def lens(self, name, title):
        return self.page.locator(f'.monaco-editor[data-uri$="{name}"] .codelens-decoration a:visible', has_text=title)

    def click_lens(self, name, title, index, of):
        """One of several with a title, counted from the top. The page holds them in any order."""
        lenses = self.lens(name, title)

        def settled_tops():
            """VS Code draws lenses again whenever the server has news."""
            tops = lenses.evaluate_all(TOPS)
            time.sleep(0.5)
            return len(set(tops) - {0}) == len(tops) == of and tops == lenses.evaluate_all(TOPS) and tops

        tops = eventually(settled_tops)
        lenses.nth(tops.index(sorted(tops)[index])).click()

    def row(self, text):
        """Of a view in the side bar."""
        return self.page.locator(".part.sidebar .monaco-list-row", has_text=text)

    def told(self, text):
        """Waits for a notification, and gives its text. A toast goes away by itself, and is then behind the bell."""
        items = self.page.locator(".notification-list-item:visible", has_text=text)
        unread = self.page.locator('[id="status.notifications"] .codicon-bell-dot')

        def read():
            if not items.count() and unread.count():
                self.run("Notifications: Show Notifications")
            return items.all_inner_texts()

        return eventually(read)[0]

    def focus_group(self, number):
        self.page.keyboard.press(f"Control+{number}")
        self.groups.nth(number - 1).locator(".monaco-editor.focused").wait_for()

    def go_to(self, line, column):
        self._type_in_picker("Control+g", f":{line}:{column}", row=f"{line}")
        self.cursor.filter(has_text=f"Ln {line}, Col {column}").wait_for()

    def select(self, file, text):
        """Some text within one line, found in the file as it is on disk."""
        lines = file.read_text().splitlines()
        line = next(number for number, each in enumerate(lines) if text in each)
        self.go_to(line + 1, lines[line].index(text) + 1)
        for _ in text:
            self.page.keyboard.press("Shift+ArrowRight")
        self.cursor.filter(has_text=f"({len(text)} selected)").wait_for()

    def run(self, command):
        self._type_in_picker("F1", f">{command}", row=command)

    def answer(self, text):
        box = self.page.locator(".quick-input-box input")
        box.fill(text)
        box.press("Enter")

    def reload(self):
        with self.page.expect_event("load"):
            self.run("Developer: Reload Window")

    def act(self, title):
        """Chooses a code action. VS Code closes the menu whenever diagnostics arrive, so it may take several tries."""
        from playwright.sync_api import Error

        def chosen():
            self.page.keyboard.press("Escape")
            self.page.keyboard.press("Control+Period")
            row = self.page.locator(".action-widget .monaco-list-row.action", has_text=title).first
            with suppress(Error):
                row.wait_for(timeout=5000)
                # The menu ignores clicks until the mouse has moved over it.
                box = row.bounding_box(timeout=2000)
                self.page.mouse.move(box["x"] + 10, box["y"] + 5)
                self.page.mouse.move(box["x"] + 30, box["y"] + 10, steps=3)
                row.click(timeout=5000)
                return True
            return False

        eventually(chosen)

    def screenshot(self, name):
        """In the dark theme too, if the variable AUTOCLAUDE_BOTH_THEMES is set."""
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")
        if os.environ.get("AUTOCLAUDE_BOTH_THEMES"):
            self.use_theme("dark")
            self.page.screenshot(path=SCREENSHOTS / f"{name}-dark.png")
            self.use_theme("light")

    def use_theme(self, scheme):
        self.page.emulate_media(color_scheme=scheme)
        self.page.locator(f".monaco-workbench.{'vs-dark' if scheme == 'dark' else 'vs'}").wait_for()
        self.page.wait_for_timeout(1500)  # Nothing tells when the text has its new colours.

    def _type_in_picker(self, key, text, row):
        """An editor that opens meanwhile takes the focus and closes the picker, so it may take several tries."""
        from playwright.sync_api import Error

        def chosen():
            with suppress(Error):
                self.page.keyboard.press(key)
                (box := self.page.locator(".quick-input-box input")).fill(text, timeout=5000)
                self.picks.and_(self.page.locator(".focused")).filter(has_text=row).wait_for(timeout=10_000)
                box.press("Enter", timeout=5000)
                return True
            self.page.keyboard.press("Escape")
            return False

        eventually(chosen)


@contextmanager
def window_on(browser, code_server, profile, folder, settings, *, ask_for_trust=False):
    """The browser's storage is new, so VS Code remembers no tabs. On leaving, it is killed."""
    with (
        code_server.serve(profile, settings, ask_for_trust) as address,
        browser.new_context(
            viewport={"width": 1280, "height": 760}, permissions=["clipboard-read", "clipboard-write"]
        ) as context,
    ):
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        window = Workbench(context.new_page())
        try:
            window.open_folder(address, folder)
            yield window
        except Exception:
            window.page.screenshot(path=SCREENSHOTS / f"failed-{profile.name}.png")
            raise


def warehouse(folder):
    """The example, with calls of a library that the catalogue does not know."""
    shutil.copytree(
        CHECKOUT / "examples/warehouse", folder, ignore=shutil.ignore_patterns(".autoclaude", "rust", "bin", "obj")
    )
    (folder / "Shipping.cs").write_text(SHIPPING)
    (folder / "Returns.cs").write_text(RETURNS)
    return folder
