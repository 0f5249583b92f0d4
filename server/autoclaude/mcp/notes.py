"""Tools for notes."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from autoclaude.mcp.session import Agent, Call, Json, Session, as_json
from autoclaude.memory.notes import DEFAULT_NAMESPACE, Note

_Key = Annotated[str, Field(description="The note's key, such as `error-handling`.")]
_Namespace = Annotated[str, Field(description="A group of keys. Shared notes in `lessons` reach the team by git.")]
_Tags = Annotated[list[str] | None, Field(description="Words to filter by.")]


class NoteTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def save_note(
        self,
        call: Call,
        key: _Key,
        value: Annotated[Any, Field(description="Text, or any JSON value. It comes back exactly.")],
        shared: Annotated[bool, Field(description="Whether other agents see it, in searches and briefs.")] = False,
        namespace: _Namespace = DEFAULT_NAMESPACE,
        tags: _Tags = None,
        importance: Annotated[float, Field(description="From 0 to 1. It raises the note's rank.")] = 0.5,
        confidence: Annotated[float, Field(description="From 0 to 1: how sure you are.")] = 0.5,
        ttl: Annotated[float | None, Field(description="Seconds until it is forgotten. Default: it lasts.")] = None,
        this_session: Annotated[bool, Field(description="Forget it when this connection ends.")] = False,
        agent: Agent = None,
    ) -> Json:
        """Remembers something beyond this run, in place of your note under that key. Share decisions and pitfalls,
        so that other agents follow them. Keep your own progress private."""
        session = self._session
        # The SDK reads a string that looks like JSON as that JSON, so the value is taken from the request itself.
        value = (call.request_context.params or {}).get("arguments", {}).get("value", value)
        note = Note(key, value, session.agent(agent, call), namespace, shared, tags or (), importance, confidence, ttl)
        with session.workspace() as workspace:
            return as_json(workspace.noting.set(replace(note, session=session.id if this_session else None)))

    def find_notes(
        self,
        call: Call,
        query: Annotated[str | None, Field(description="Words, a question or some code to search for.")] = None,
        key: Annotated[str | None, Field(description="Or the exact key of one note.")] = None,
        namespace: Annotated[str | None, Field(description="Only this namespace.")] = None,
        tags: _Tags = None,
        min_importance: Annotated[float, Field(description="Leave out less important notes.")] = 0,
        min_confidence: Annotated[float, Field(description="Leave out less sure notes.")] = 0,
        limit: Annotated[int, Field(ge=1, description="How many at most.")] = 10,
        agent: Agent = None,
    ) -> Json:
        """Finds your own and the shared notes, including lessons from failed attempts: by `query`, the best first, or
        by `key`, or with neither, the latest. `mode` says whether the search went by meaning too, or by words alone."""
        scope = replace(self._session.scope(agent, call), namespace=namespace, tags=tags or ())
        scope = replace(scope, least_importance=min_importance, least_confidence=min_confidence)
        with self._session.workspace() as workspace:
            if query and not key:
                return as_json(workspace.noting.search(query, scope, limit).summary())
            return as_json(
                {"notes": [workspace.noting.get(key, scope)] if key else workspace.noting.all(scope)[:limit]}
            )

    def revise_note(
        self,
        call: Call,
        key: _Key,
        action: Annotated[Literal["helpful", "unhelpful", "delete"], Field(description="What to do with it.")],
        namespace: _Namespace = DEFAULT_NAMESPACE,
        agent: Agent = None,
    ) -> Json:
        """Rates any note that you can see, which moves its confidence and so its rank, or deletes one of your own."""
        scope = replace(self._session.scope(agent, call), namespace=namespace)
        with self._session.workspace() as workspace:
            if action != "delete":
                return as_json(workspace.noting.rate(key, scope, helpful=action == "helpful"))
            workspace.noting.delete(key, scope)
            return {"deleted": key}
