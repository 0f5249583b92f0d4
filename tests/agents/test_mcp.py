"""Every tool, through the SDK's client. The fleet's test has the server as a process."""

import asyncio
import re
from pathlib import Path

import pytest
from mcp import Client

from autoclaude.mcp.server import create_server
from autoclaude.mcp.session import Session
from support.porting import FEE, RISK, write_files


@pytest.fixture
def session(workspace, tmp_path):
    opened = Session(tmp_path, "ada", "small")
    yield opened
    opened.end()


@pytest.fixture
def ask(session):
    server = create_server(session)

    async def connected(request):
        async with Client(server) as client:
            return await request(client)

    return lambda request: asyncio.run(connected(request))


@pytest.fixture
def call(ask):
    def called(tool, *, fails=False, **arguments):
        result = ask(lambda client: client.call_tool(tool, arguments))
        assert result.is_error == fails, result.content
        return result.content[0].text if fails else result.structured_content

    return called


def test_every_tool_is_described_and_documented(ask):
    tools = ask(lambda client: client.list_tools()).tools
    page = (Path(__file__).parents[2] / "docs/mcp.md").read_text()
    assert {tool.name for tool in tools} == set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE))
    for tool in tools:
        assert tool.description
        assert all(each.get("description") for each in tool.input_schema["properties"].values()), tool.name


def test_what_an_agent_teaches_reaches_the_next_suggestion(call):
    assert call("port_status")["modules"][0]["members_total"] == 4
    assert "todo!" in call("get_brief", target=RISK)["result"]
    call("teach_pattern", csharp="Vendor.Score($x)", rust="vendor::score($x)")
    assert "vendor::score(amount)" in call("suggest_rust", file="Bank/Account.cs", line=9)["suggestions"][0]["rust"]
    assert "either" in call("suggest_rust", fails=True)


def test_notes_come_back_exactly_and_a_sessions_end_with_it(call, session, command):
    for value in ('{"looks": "like JSON"}', "null", {"a": [1, None]}):
        call("save_note", key="kept", value=value)
        assert call("find_notes", key="kept")["notes"][0]["value"] == value
    call("save_note", key="passing", value="a thought", this_session=True)
    assert call("revise_note", key="passing", action="helpful")["confidence"] > 0.5
    assert call("find_notes", agent="bob")["notes"] == []
    session.end()
    assert [note["key"] for note in command("notes", "list", "--all")["notes"]] == ["kept"]


def test_a_task_is_added_claimed_released_and_given_up(call):
    [task] = call("add_tasks", targets=[FEE], constraints=["No casts"])["added"]
    assert "budget" in call("claim_task", budget=5, fails=True)
    assert "No casts" in call("claim_task")["brief"]
    assert call("update_task", task_id=task["id"], action="release")["task"]["status"] == "queued"
    call("claim_task")
    call("submit_task", task_id=task["id"], give_up=True, cost=0.5)
    assert call("list_tasks", task_id=task["id"])["attempts"][-1]["outcome"] == "failure"
    assert call("agent_profiles", name="small")["cost"] == 0.5


def test_no_path_leaves_the_workspace(call, tmp_path, tmp_path_factory):
    outside = write_files(tmp_path_factory.mktemp("outside"), {"Other.cs": "class Other { int Hidden() => 1; }"})
    (tmp_path / "link").symlink_to(outside, target_is_directory=True)
    for path in (
        f"{outside}/Other.cs",
        f"../{outside.name}/Other.cs",
        f"Bank/../../{outside.name}/Other.cs",
        "link/Other.cs",
    ):
        assert "outside" in call("suggest_rust", file=path, fails=True).replace(outside.name, "")
        assert "outside" in call("get_brief", target=f"{path}:1", fails=True).replace(outside.name, "")
        assert "outside" in call("add_tasks", targets=[path], fails=True).replace(outside.name, "")
    assert call("list_tasks")["tasks"] == []
