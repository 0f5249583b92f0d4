"""Tools for the state of the port, briefs, suggestions and teaching."""

from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from autoclaude.agents.defaults import DEFAULT_BUDGET
from autoclaude.mcp.session import Agent, Call, Json, Session, as_json
from autoclaude.port.selection import Lines

Budget = Annotated[int, Field(description="The most characters that the brief may have.")]


class PortingTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def port_status(self, limit: Annotated[int, Field(ge=0, description="How many next steps to list.")] = 10) -> Json:
        """Where the port stands: each module's progress, what to port next, the task queue and who is working on it,
        and the conventions (crates in use, code style, preferences). Call it first in a new run."""
        with self._session.workspace() as workspace:
            modules, agenda = workspace.porting.status(analyse=False).modules, workspace.tracking.next(limit=limit)
            now = workspace.tasking.overview()
            queue = {"counts": now.counts, "active_agents": now.active_agents}
            return as_json(
                {"modules": modules, **vars(agenda), "queue": queue, "conventions": workspace.tasking.habits()}
            )

    def get_brief(
        self,
        call: Call,
        target: Annotated[str, Field(description="A member (`Pricing.Discount`), `File.cs:LINE`, or a task's id.")],
        budget: Budget = DEFAULT_BUDGET,
        agent: Agent = None,
    ) -> str:
        """All that is needed to port one C# member, in Markdown: its C#, a Rust draft with its gaps and notes, the real
        signatures of what it calls, similar members that are ported, lessons from earlier failures, and the
        workspace's conventions. What does not fit the budget is named at the end."""
        session = self._session
        with session.workspace() as workspace:
            return workspace.tasking.brief(session.confined(target), budget, session.scope(agent, call)).markdown()

    def suggest_rust(
        self,
        code: Annotated[str | None, Field(description="C#: a member, some statements or an expression.")] = None,
        file: Annotated[str | None, Field(description="Or a C# file, relative to the workspace.")] = None,
        line: Annotated[int | None, Field(ge=1, description="The first line, from 1. Default: the whole file.")] = None,
        end_line: Annotated[int | None, Field(ge=1, description="The last line. Default: `line`.")] = None,
    ) -> Json:
        """Translates C# to Rust with all that the memory has learned, the best suggestion first. It writes nothing.
        `gaps` are the parts that became `todo!`. A `fuzzy` suggestion ports other, similar C#, and is for reference."""
        if (code is None) == (file is None):
            raise ToolError("Give either `code` or `file`.")
        with self._session.workspace() as workspace:
            if file is None:
                return as_json(workspace.porting.suggest_code(code or ""))
            lines = Lines(line, max(line, end_line or line)) if line else None
            return as_json(workspace.porting.suggest(self._session.path(file), lines))

    def teach_pattern(
        self,
        csharp: Annotated[str, Field(description="C#, such as `Log.Info($x)`. `$x` is one node, `$$$xs` any number.")],
        rust: Annotated[str, Field(description='The Rust, with the same holes, such as `log::info!("{}", $x)`.')],
    ) -> Json:
        """Teaches how some C# is always to be ported, as a pattern with holes or as a plain example. Every later
        draft uses it, for all agents and people. Use it when the same gap keeps coming back."""
        with self._session.workspace() as workspace:
            lessons = workspace.learning.teach(csharp, rust)
            return as_json({"id": lessons.learned[0].id, "learned": lessons.learned})
