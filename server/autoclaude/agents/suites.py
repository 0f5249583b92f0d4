"""Makes an evaluation suite of the kinds of task that were solved again and again, and scores answers to it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import yaml

from autoclaude.agents.markdown import fenced
from autoclaude.agents.profiles import judged
from autoclaude.agents.queue import Worker, checked_usage
from autoclaude.errors import AutoClaudeError
from autoclaude.keeping import json_lines
from autoclaude.memory import values
from autoclaude.memory.tasks import Attempt, Measures, Tasks, Usage, Work
from autoclaude.project.files import read
from autoclaude.rust.index import count_gaps, parses
from autoclaude.rust.index_tokens import code

EVALUATION = "evaluation"
_MOST_PATTERNS = 8
_REQUEST = "Port this C# to Rust. Answer with Rust alone."
_PASS_MARK = 0.7
_LARGEST_FILE = 20_000_000
_TELLING = """async await dyn enum fn for if impl loop match struct trait while Box Err HashMap HashSet None Ok Option
Rc Result Some String Vec"""
_FENCED = re.compile(r"^```[a-z]*\n(.*?)^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Scored:
    id: str
    success: bool
    score: float
    problem: str


def suite_of(store: Tasks, least_tasks: int, least_success: float) -> dict[str, Any]:
    """Tasks recur if they need the same skills. One of median difficulty stands for each such kind."""
    values.check_fraction("The least success rate", least_success)
    kinds = defaultdict(list)
    for attempt in judged(store.attempts(with_work=True)):
        if attempt.work.csharp and attempt.source != EVALUATION:
            kinds[tuple(attempt.skills)].append(attempt)
    tasks = []
    for skills, attempts in sorted(kinds.items()):
        solved = list({each.task: each for each in attempts if each.outcome == "success" and _idioms(each)}.values())
        rate = fmean(each.outcome == "success" for each in attempts)
        if len(solved) >= max(least_tasks, 1) and rate >= least_success:
            example = sorted(solved, key=lambda each: (each.difficulty, each.member))[len(solved) // 2]
            shared = Counter(idiom for each in solved for idiom in _idioms(each))
            tasks.append(
                {
                    "id": f"learned_{values.portable_id(example.work.csharp)[:8]}",
                    "prompt": f"{_REQUEST}\n\n{fenced(example.work.csharp, 'csharp')}\n",
                    "expected_patterns": sorted(_idioms(example), key=lambda idiom: -shared[idiom])[:_MOST_PATTERNS],
                    "skills": list(skills),
                    "difficulty": example.difficulty,
                    "source_task_count": len(solved),
                    "source_success_rate": round(rate, 2),
                    "reference": example.work.code,
                }
            )
    if not tasks:
        raise AutoClaudeError(
            f"No kind of task was solved {least_tasks} times with a success rate of {least_success:.0%} or more. "
            "Lower --min-tasks or --min-success, or come back when agents have done more."
        )
    heading = {"name": "learned_porting", "version": 1, "generated_from": "solved_tasks"}
    return heading | {"generation_date": f"{store.clock():%Y-%m-%d}", "tasks": tasks}


def as_yaml(suite: Mapping[str, Any]) -> str:
    class Dumper(yaml.SafeDumper):
        pass

    Dumper.add_representer(
        str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
    )
    return yaml.dump(suite, Dumper=Dumper, sort_keys=False, allow_unicode=True)


def score(store: Tasks, suite: Path, answers: Path, model: str) -> list[Scored]:
    """Enters each task in the model's profile, in place of an earlier score for it. No answer is a failure."""
    Worker(model)
    tasks, given = _tasks(suite), _answers(answers)
    if given.keys().isdisjoint(tasks):
        raise AutoClaudeError(f"No id in {answers} is that of a task in {suite}. Its ids are {', '.join(tasks)}.")
    now = values.spelled(store.clock())
    attempts = [_attempt(name, task, given.get(name, {"answer": ""}), model, now) for name, task in tasks.items()]
    with store.transaction():
        for attempt in attempts:
            store.save_attempt(attempt)
        store.log("evaluated", agent=model, message=f"{len(attempts)} tasks of {suite.name}")
    return [Scored(each.task, each.outcome == "success", each.score or 0, each.problem) for each in attempts]


def _idioms(attempt: Attempt) -> list[str]:
    """What any good port might show: keywords, well-known types, macros and methods, but no name from the C#."""
    found, telling = code(attempt.work.code), _TELLING.split()
    own = {word.lower() for word in re.findall(r"\w+", attempt.work.csharp)}

    def spelled() -> Iterator[str]:
        for before, word, after in zip(["", *found], found, [*found[1:], ""], strict=False):
            if word in telling:
                yield word
            elif word.isidentifier() and after == "!":
                yield f"{word}!"
            elif (before, after) == (".", "(") and word.replace("_", "") not in own:
                yield f".{word}("

    return list(dict.fromkeys(spelled()))


def _attempt(name: str, task: Mapping[str, Any], given: Mapping[str, Any], model: str, now: str) -> Attempt:
    answer = "\n".join(_FENCED.findall(given["answer"])) or given["answer"]
    expected, said = task["expected_patterns"], f" {' '.join(code(answer))} "
    missing = [pattern for pattern in expected if f" {' '.join(code(pattern))} " not in said]
    share, gaps = 1 - len(missing) / len(expected), count_gaps(answer)
    problem = f"It lacks {', '.join(missing)}." if share < _PASS_MARK else ""
    if not (answer.strip() and parses(answer)):
        share, problem = 0, "It is not Rust." if answer.strip() else "There is no answer."
    elif gaps:
        share, problem = share / 2, "It has gaps."
    return Attempt(
        id=values.portable_id(EVALUATION, name, str(task.get("prompt")), model),
        task=name,
        agent="",
        model=model,
        started_at=now,
        finished_at=now,
        outcome="failure" if problem else "success",
        source=EVALUATION,
        goal=name,
        skills=task.get("skills", []),
        difficulty=values.check_fraction(f"The difficulty of {name}", task.get("difficulty", 0.5)),
        score=round(share, 3),
        problem=problem,
        measures=Measures(gaps=gaps),
        usage=_usage(name, given),
        work=Work(code=answer),
    )


def _tasks(path: Path) -> dict[str, Mapping[str, Any]]:
    document = _document(path)
    tasks = document.get("tasks") if isinstance(document, dict) else None
    if not (tasks and isinstance(tasks, list) and all(map(_is_task, tasks))):
        raise AutoClaudeError(
            f"{path} is not a suite: it needs `tasks`, each with an `id` and a list of `expected_patterns`. "
            "`autoclaude agents suite` writes one."
        )
    return {task["id"]: task for task in tasks}


def _is_task(task: object) -> bool:
    if not (isinstance(task, dict) and isinstance(task.get("id"), str) and task["id"].isprintable()):
        return False
    lists: Sequence[object] = (task.get("expected_patterns") or None, task.get("skills", []))
    return all(isinstance(items, list) and all(isinstance(item, str) for item in items) for items in lists)


def _answers(path: Path) -> dict[str, Mapping[str, Any]]:
    """A mapping from ids to answers, or a list of records, or JSON Lines of them."""
    records = _document(path)
    if isinstance(records, dict):
        records = records.get("answers", [records] if "answer" in records else records)
    if isinstance(records, dict):
        records = [
            {"id": name} | (each if isinstance(each, dict) else {"answer": each}) for name, each in records.items()
        ]
    if not (isinstance(records, list) and all(map(_is_answer, records))):
        raise AutoClaudeError(f"{path} must map each task's id to its Rust, or list records with `id` and `answer`.")
    return {str(record.get("id")).strip(): record | {"answer": record["answer"] or ""} for record in records}


def _is_answer(record: object) -> bool:
    """A model that gave nothing leaves a null."""
    return isinstance(record, dict) and "answer" in record and isinstance(record["answer"], str | None)


def _usage(name: str, given: Mapping[str, Any]) -> Usage:
    try:
        return checked_usage(Usage(**{key: given.get(key) for key in vars(Usage())}))
    except AutoClaudeError as error:
        raise AutoClaudeError(f"In the answer to {name}, {error}") from None


def _document(path: Path) -> Any:
    if path.stat().st_size > _LARGEST_FILE:
        raise AutoClaudeError(f"{path} is larger than {_LARGEST_FILE // 10**6} MB. Split it.")
    text = read(path)
    try:
        if path.suffix.lower() in (".jsonl", ".ndjson"):
            return [record for _, record in json_lines.objects(text, str(path))]
        return json.loads(text) if path.suffix.lower() == ".json" else yaml.safe_load(text)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise AutoClaudeError(f"{path} cannot be read: {' '.join(str(error).split())}. Correct it there.") from None
