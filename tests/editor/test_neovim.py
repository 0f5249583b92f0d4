"""The main job in Neovim, with the set-up that the manual gives."""

import os
import re
import subprocess
import sys
from pathlib import Path

from editor.workbench import CHECKOUT, PATIENCE_SECONDS
from support.porting import run_json
from support.tools import require

STORY = Path(__file__).with_name("story.lua")


def test_a_member_is_converted_and_its_filled_gap_is_learned(workspace, tmp_path):
    [set_up] = re.findall(r"```lua\n(.*?)```", (CHECKOUT / "docs/server.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "init.lua").write_text(set_up)
    environment = {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PATIENCE_SECONDS": str(PATIENCE_SECONDS),
        **{f"XDG_{kind}_HOME": str(tmp_path / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")},
    }
    command = [require("nvim"), "--headless", "-n", "-i", "NONE", "-u", tmp_path / "init.lua", "-l", STORY]
    done = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, text=True, check=False)

    assert done.returncode == 0, done.stderr
    assert "carrier::quote(grams + 120)" in (workspace / "rust/src/returns.rs").read_text()
    states = {each["name"]: each["state"] for each in run_json(workspace, "status", "--members")["members"]}
    assert (states["Warehouse.Shipping.Postage(int)"], states["Warehouse.Returns.Label(int)"]) == ("ported", "ported")
