"""`notes`."""

import json
import math
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from autoclaude.cli.context import AsJson, workspace
from autoclaude.cli.durations import seconds
from autoclaude.cli.output import complain, print_json, print_table, say
from autoclaude.memory.notes import DEFAULT_NAMESPACE, USER, Note, Scope
from autoclaude.wording import counted

notes = typer.Typer(help="Keep and find what agents, and you, want remembered.", no_args_is_help=True)

_SHOWN_LENGTH = 120
_Key = Annotated[str, typer.Argument(metavar="KEY", help="The note's key.")]
_Agent = Annotated[str, typer.Option(metavar="NAME", help="Act as this agent, who sees its own and the shared notes.")]
_Namespace = Annotated[str, typer.Option(metavar="NAME", help="The note's namespace.")]
_Within = Annotated[str | None, typer.Option("--namespace", metavar="NAME", help="Only this namespace.")]
_Session = Annotated[str | None, typer.Option(metavar="ID", help="The session, for notes that end with it.")]
_Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="A tag. May be repeated.")]
_Importance = Annotated[float, typer.Option("--importance", metavar="N", help="Only notes at least this important.")]
_Confidence = Annotated[float, typer.Option("--confidence", metavar="N", help="Only notes at least this sure.")]
_Everyone = Annotated[bool, typer.Option("--all", help="Include every agent's private notes.")]


@notes.command("set", context_settings={"ignore_unknown_options": True})
def set_note(
    context: typer.Context,
    key: _Key,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="JSON, or plain text.")],
    agent: _Agent = USER,
    namespace: _Namespace = DEFAULT_NAMESPACE,
    shared: Annotated[
        bool | None, typer.Option("--shared/--private", help="Default: an agent's are private, and yours shared.")
    ] = None,
    tags: _Tags = None,
    importance: Annotated[float, typer.Option(metavar="N", help="From 0 to 1.")] = 0.5,
    confidence: Annotated[float, typer.Option(metavar="N", help="From 0 to 1.")] = 0.5,
    ttl: Annotated[
        float | None, typer.Option(metavar="TIME", parser=seconds, help="Its lifetime: seconds, or 30m, 12h or 7d.")
    ] = None,
    session: _Session = None,
    text: Annotated[bool, typer.Option("--text", help="Store VALUE as text, even if it is JSON.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store a note, in place of the one that its owner had under that key.

    Example: autoclaude notes set money 'Amounts are i64 cents, never f64' --tag numbers --importance 0.9
    """
    is_shared = agent == USER if shared is None else shared
    parsed = value if text else _parsed(value)
    note = Note(key, parsed, agent, namespace, is_shared, tags or (), importance, confidence, ttl, session)
    stored = workspace(context).noting.set(note)
    print_json(vars(stored)) if as_json else say(f"Stored {key}, {'shared' if is_shared else f'private to {agent}'}.")


@notes.command("get")
def get_note(
    context: typer.Context,
    key: _Key,
    agent: _Agent = USER,
    namespace: _Namespace = DEFAULT_NAMESPACE,
    session: _Session = None,
    as_json: AsJson = False,
) -> None:
    """Print a note's value: the agent's own, or else a shared one.

    Example: autoclaude notes get money
    """
    note = workspace(context).noting.get(key, Scope(agent, session, namespace))
    print_json(vars(note)) if as_json else say(_spelled(note.value))


@notes.command("list")
def list_notes(
    context: typer.Context,
    agent: _Agent = USER,
    namespace: _Within = None,
    tags: _Tags = None,
    importance: _Importance = 0,
    confidence: _Confidence = 0,
    session: _Session = None,
    everyone: _Everyone = False,
    as_json: AsJson = False,
) -> None:
    """List notes, the latest first.

    Example: autoclaude notes list --namespace lessons
    """
    scope = Scope(None if everyone else agent, session, namespace, tags or (), importance, confidence)
    found = workspace(context).noting.all(scope)
    print_json({"notes": list(map(vars, found))}) if as_json else _print_notes(found)


@notes.command("search", context_settings={"ignore_unknown_options": True})
def search_notes(
    context: typer.Context,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="Words, a question or some code.")],
    agent: _Agent = USER,
    namespace: _Within = None,
    tags: _Tags = None,
    importance: _Importance = 0,
    confidence: _Confidence = 0,
    session: _Session = None,
    everyone: _Everyone = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to show.")] = 10,
    words: Annotated[bool, typer.Option("--words", help="Leave meaning out, even if the model is there.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find notes by their words and their meaning, the best first.

    Example: autoclaude notes search 'how do we store prices'
    """
    scope = Scope(None if everyone else agent, session, namespace, tags or (), importance, confidence)
    found = workspace(context).noting.search(query, scope, limit, words_only=words)
    if as_json:
        return print_json(found.summary())
    if found.notice:
        complain("note", "bold", found.notice)
    return _print_notes([note for note, _ in found.notes])


@notes.command("delete")
def delete_note(
    context: typer.Context,
    key: _Key,
    agent: _Agent = USER,
    namespace: _Namespace = DEFAULT_NAMESPACE,
    session: _Session = None,
    as_json: AsJson = False,
) -> None:
    """Delete a note.

    Example: autoclaude notes delete money
    """
    workspace(context).noting.delete(key, Scope(agent, session, namespace))
    print_json({"deleted": key}) if as_json else say(f"Deleted {key}.")


@notes.command("feedback")
def rate_note(
    context: typer.Context,
    key: _Key,
    helpful: Annotated[bool, typer.Option("--helpful/--unhelpful", help="Whether the note helped.")],
    agent: _Agent = USER,
    namespace: _Namespace = DEFAULT_NAMESPACE,
    as_json: AsJson = False,
) -> None:
    """Raise or lower a note's confidence, and so its rank.

    Example: autoclaude notes feedback money --helpful
    """
    note = workspace(context).noting.rate(key, Scope(agent, namespace=namespace), helpful=helpful)
    print_json(vars(note)) if as_json else say(f"The confidence of {key} is now {note.confidence:.2f}.")


@notes.command()
def consolidate(
    context: typer.Context,
    namespace: _Within = None,
    similarity: Annotated[float, typer.Option(metavar="N", help="Below 1, texts this alike merge too.")] = 1,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would merge.")] = False,
    as_json: AsJson = False,
) -> None:
    """Merge notes that say the same. Their keys still find the note that stays.

    Example: autoclaude notes consolidate --similarity 0.9 --dry-run
    """
    merges = workspace(context).noting.consolidate(Scope(namespace=namespace), similarity, dry_run=dry_run)
    if as_json:
        return print_json({"merges": merges, "dry_run": dry_run})
    for merge in merges:
        say(f"{merge.namespace}: {', '.join(merge.merged)} -> {merge.kept}")
    return say(f"{'Would merge' if dry_run else 'Merged'} {counted(sum(len(m.merged) for m in merges), 'duplicate')}.")


@notes.command("end-session")
def end_session(
    context: typer.Context,
    session: Annotated[str, typer.Argument(metavar="ID", help="The session.")],
    as_json: AsJson = False,
) -> None:
    """Delete the notes that were to last for one session.

    Example: autoclaude notes end-session nightly-42
    """
    deleted = workspace(context).noting.end_session(session)
    print_json({"deleted": deleted}) if as_json else say(f"Deleted {counted(deleted, 'note')}.")


@notes.command()
def download(context: typer.Context, as_json: AsJson = False) -> None:
    """Download all-MiniLM-L6-v2 (23 MB), so that search also goes by meaning.

    Example: autoclaude notes download
    """
    folder = workspace(context).noting.download_model()
    print_json({"folder": folder}) if as_json else say(f"Search now goes by meaning too. The model is in {folder}.")


def _parsed(text: str) -> Any:
    """`NaN` and `1e999` are no JSON values, so they stay text."""

    def finite(number: str) -> float:
        if not math.isfinite(float(number)):
            raise ValueError(number)
        return float(number)

    try:
        return json.loads(text, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError):
        return text


def _spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=repr)


def _print_notes(found: Sequence[Note]) -> None:
    if not found:
        return say("No notes.")
    rows = []
    for note in found:
        value = " ".join(_spelled(note.value).split())
        shown = value if len(value) <= _SHOWN_LENGTH else f"{value[:_SHOWN_LENGTH]}..."
        owner = f"{note.agent}, {'shared' if note.shared else 'private'}"
        rows.append((note.key, note.namespace, owner, ", ".join(note.tags), shown))
    return print_table(("Key", "Namespace", "Owner", "Tags", "Value"), rows)
