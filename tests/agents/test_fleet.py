"""Four scripted agents port the example through the queue at once, each with its own server and the SDK's client."""

import asyncio
import json
import os
import re
import shutil
import signal
import sys
from collections import Counter
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters

from support import porting

EXAMPLE = Path(__file__).parents[2] / "examples" / "warehouse"
LAUNCHER = """import os, pathlib, sys
pathlib.Path(sys.argv.pop(1)).write_text(str(os.getpid()))
from autoclaude.cli import main
main()"""
STALLING_TEST = """

#[test]
fn stalls() {{
    std::fs::write({marker}, "").unwrap();
    std::thread::sleep(std::time::Duration::from_secs(2));
    panic!();
}}"""


def client(folder, name):
    arguments = ["-c", LAUNCHER, str(folder / f"{name}.pid"), "-C", str(folder), "mcp", "--agent", name]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)))


async def call(agent, tool, **arguments):
    result = await agent.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def next_task(agent, **arguments):
    """The task and its draft, or None once nothing is open."""
    while not (claim := await call(agent, "claim_task", **arguments))["task"]:
        if not {"queued", "claimed"} & claim["counts"].keys():
            return None
        await asyncio.sleep(1)
    draft = re.search(r"## Draft\n\n```rust\n(.*?)\n```", claim["brief"], re.DOTALL)
    return claim["task"]["id"], draft and draft[1]


async def porter(folder, name, may_start, *, slips):
    async with client(folder, name) as agent:
        await may_start.wait()
        while claimed := await next_task(agent):
            task, rust = claimed
            is_slip = slips and rust
            if is_slip:
                rust, slips = f"{rust}\n\nfn slip() -> i32 {{\n    true\n}}", False
            result = await call(agent, "submit_task", task_id=task, rust=rust)
            assert result["success"] != bool(is_slip), result


async def victim(folder, has_claimed):
    """Its server is killed in the middle of a submission, while that holds the lock."""
    marker = folder / "testing"
    async with client(folder, "victim") as agent:
        await call(agent, "add_tasks")
        task, draft = await next_task(agent, lease_seconds=3)
        rust = draft + STALLING_TEST.format(marker=json.dumps(str(marker)))
        submitting = asyncio.create_task(agent.call_tool("submit_task", {"task_id": task, "rust": rust}))
        has_claimed.set()
        while not (marker.exists() or submitting.done()):
            await asyncio.sleep(0.02)
        os.kill(int((folder / "victim.pid").read_text()), getattr(signal, "SIGKILL", signal.SIGTERM))
        with pytest.raises(MCPError):
            await submitting
    return task


async def fleet(folder):
    started = asyncio.Event()
    porters = (porter(folder, f"porter-{number}", started, slips=number == 1) for number in (1, 2, 3))
    async with asyncio.timeout(600):
        return (await asyncio.gather(victim(folder, started), *porters))[0]


def test_four_agents_port_the_example_though_one_is_killed(tmp_path, arbiter, cargo, command):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    command("init")

    orphaned = asyncio.run(fleet(tmp_path))

    members = command("status", "--members")["members"]
    assert {member["state"] for member in members} == {"ported"}
    tasks, episodes = command("tasks", "list")["tasks"], command("agents", "export", "episodes")["episodes"]
    assert sorted(task["member"] for task in tasks) == sorted(member["name"] for member in members)
    # Porting a type brings in its automatic properties, whose tasks then need no agent.
    assert {task["status"] for task in tasks} <= {"done", "superseded"}
    successes = Counter(episode["task_id"] for episode in episodes if episode["success"])
    assert successes == {task["id"]: 1 for task in tasks if task["status"] == "done"}
    history = [(episode["agent"], episode["outcome"]) for episode in episodes if episode["task_id"] == orphaned]
    assert history[0] == ("victim", "expired")
    assert history[-1][1] == "success"
    assert [episode["metrics"]["errors"] for episode in episodes if episode["outcome"] == "failure"] == [["E0308"]]
    assert len({episode["agent"] for episode in episodes}) == 4
    rust = "".join(path.read_text() for path in (tmp_path / "rust").rglob("*.rs"))
    assert not re.search("stalls|slip|todo!", rust)
    printed = porting.cargo(cargo, tmp_path / "rust", "run", "--quiet")
    assert printed.splitlines() == (EXAMPLE / "expected-output.txt").read_text().splitlines()
