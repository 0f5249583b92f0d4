"""The list of commands. Each is imported and built only when it is run, or when help shows it."""

from collections import UserDict
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

# A function, or a `Typer` of subcommands, in a module of this package.
_COMMANDS = {
    "suggest": "porting.suggest",
    "convert": "porting.convert",
    "check": "checking.check",
    "status": "status.status",
    "next": "tracking.next_",
    "mark": "tracking.mark",
    "link": "tracking.link",
    "unlink": "tracking.unlink",
    "adopt": "adopting.adopt",
    "review": "adopting.review",
    "teach": "learning.teach",
    "learn": "learning.learn",
    "refresh": "impact.refresh",
    "gaps": "gaps.gaps",
    "export": "keeping.export",
    "import": "keeping.take",
    "sync": "keeping.sync",
    "brief": "tasks.brief",
    "report": "agents.report",
    "mcp": "agents.mcp",
    "patterns": "patterns.patterns",
    "types": "teaching.types",
    "conventions": "teaching.conventions",
    "db": "keeping.db",
    "notes": "notes.notes",
    "tasks": "tasks.tasks",
    "agents": "agents.agents",
}


class OnDemand(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = _Built({"init": self.commands["init"], **_COMMANDS, **self.commands})


class _Built(UserDict[str, Any]):
    def __getitem__(self, name: str) -> Any:
        if isinstance(self.data[name], str):
            module, attribute = self.data[name].split(".")
            found = getattr(import_module(f"autoclaude.cli.{module}"), attribute)
            holder = typer.Typer(rich_markup_mode=None)
            if isinstance(found, typer.Typer):
                holder.add_typer(found, name=name)
            else:
                holder.command(name)(found)
            self.data[name] = _summarised(get_group(holder).commands[name])
        return self.data[name]


def _summarised(command: Any) -> Any:
    """A list of commands then wraps the first paragraph of each one's help, and does not cut it short."""
    command.short_help = " ".join((command.help or "").partition("\n\n")[0].split())
    for inner in getattr(command, "commands", {}).values():
        _summarised(inner)
    return command
