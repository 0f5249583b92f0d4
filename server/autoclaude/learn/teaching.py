"""Makes lessons of what a person gives to `teach`: a pattern, a plain example, some statements or a whole member."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from autoclaude.catalogue.lessons import SNIPPET
from autoclaude.catalogue.signatures import parse_type
from autoclaude.errors import AutoClaudeError
from autoclaude.learn import declared
from autoclaude.learn.findings import Finding
from autoclaude.learn.paths import Surroundings
from autoclaude.learn.plain import with_holes
from autoclaude.learn.reading import read_item
from autoclaude.learn.results import with_result_from
from autoclaude.learn.study import Study
from autoclaude.memory.segments import Segment
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.pattern import MAX_LENGTH, has_holes, parse_pattern, refusal
from autoclaude.patterns.templates import with_types
from autoclaude.port.drafting import Drafting
from autoclaude.port.segments import EDITED
from autoclaude.port.taught import ANY_BINDING
from autoclaude.rust.index import index, parses
from autoclaude.rust.tokens import code_tokens
from autoclaude.syntax.fingerprints import fingerprint_text
from autoclaude.syntax.parsing import parse_snippet
from autoclaude.syntax.trees import descendants
from autoclaude.translate.contract import MemberDraft, Unit
from autoclaude.translate.translator import Translator

_LAST_RETURN = re.compile(r"\breturn\s+(?=[^;]+;?\s*$)")


@dataclass(frozen=True)
class Material:
    findings: list[Finding]
    segments: list[Segment]


def material(csharp: str, rust: str, returns: str, rust_root: Path, drafting: Callable[[], Drafting]) -> Material:
    """It raises `AutoClaudeError`, with the reason, for what cannot work."""
    if len(csharp) > MAX_LENGTH or has_holes(csharp) or any(token.kind == "hole" for token in code_tokens(rust)):
        checked_pattern(csharp, rust)
        finding = Finding("pattern", csharp, rust, csharp.strip(), rust.strip())
    elif _is_whole(csharp):
        return _of_whole(csharp, rust, drafting())
    else:
        finding = with_holes(csharp, rust)
    if not returns:
        return Material([with_result_from(rust_root, finding)], [])
    try:
        holes = parse_pattern(finding.csharp).holes
        parse_type(with_types(returns, {name: "int" for name, hole in holes.items() if hole.is_type}))
    except AutoClaudeError:
        raise AutoClaudeError(f"`{returns}` is not a C# type. Give --returns one such as `int` or `string?`.") from None
    return Material([replace(finding, signature={"result": returns})], [])


def _is_whole(csharp: str) -> bool:
    """It is sound C#, and more than a pattern can hold."""
    bare, whole = parse_snippet(csharp.strip().removesuffix(";")), parse_snippet(csharp)
    return bool(csharp.strip()) and not whole.parsed.errors and (bare.kind != "expression" or bool(bare.parsed.errors))


def _of_whole(csharp: str, rust: str, drafting: Drafting) -> Material:
    """It is compared with the translator's own draft, as an edit would be, and also kept as it is."""
    are_statements = parse_snippet(csharp).kind == "statements"
    code, written = csharp, rust
    if are_statements:
        has_result = _LAST_RETURN.search(csharp) is not None
        code = f"static void Run() {{ {_LAST_RETURN.sub('var result = ', csharp).rstrip().rstrip(';')};\n}}"
        written = f"fn run() {{ {_with_named_result(rust) if has_result else rust}\n}}"
    if not code_tokens(rust) or not parses(written):
        wanted = "statements" if are_statements else "a whole item, such as a `fn`"
        raise refusal(f"its Rust does not parse. For this C#, write {wanted}.")
    parsed = parse_snippet(code).parsed
    unit = Unit(SNIPPET, parsed, next((each.crate for each in drafting.inputs.units), "port"), ("snippet",))
    translator = Translator(replace(drafting.inputs, units=[*drafting.inputs.units, unit]))
    drafts = [draft for draft in translator.drafts(SNIPPET) if draft.member.has_body]
    file = index(written)
    functions = [each.entry for each in file.walk() if each.entry.kind == "fn"]
    surroundings = Surroundings.of(
        index("\n".join(each.text for each in file.entries if each.kind == "use")), (), "", ()
    )
    findings: list[Finding] = []
    for draft in drafts:
        entry = next((each for each in functions if any(each.name == item.name for item in draft.items)), None)
        if entry := entry or (functions[0] if len(drafts) == len(functions) == 1 else None):
            findings += _of_member(translator, draft, entry.unindented, surroundings)
    bindings = [ANY_BINDING, *(draft.binding for draft in drafts if len(drafts) == 1 and not are_statements)]
    segments = [
        Segment(csharp.strip(), rust.strip(), fingerprint_text(csharp), each, origin=EDITED) for each in bindings
    ]
    return Material(findings, segments)


def _with_named_result(rust: str) -> str:
    *steps, last = rust.strip().rstrip(";").rsplit(";", 1)
    return "".join(f"{each};" for each in steps) + f" let result = {last.strip().removeprefix('return ')};"


def _of_member(translator: Translator, draft: MemberDraft, rust: str, surroundings: Surroundings) -> list[Finding]:
    member, item = draft.member, next((each for each in draft.items if each.kind == "fn"), None)
    if item is None:
        return []
    source_map = [[o.rust_start, o.rust_end, o.csharp_start, o.csharp_end, o.pattern, o.coercion] for o in item.origins]
    old, new = read_item(item.text, source_map), read_item(rust)
    study = Study(member.parsed, 0, lambda: translator.observations(SNIPPET, member.name), surroundings)
    unknown = {gap.csharp for gap in draft.gaps if gap.construct.startswith("type ")}
    named = {member.parsed.text(node) for node in descendants(member.node) if node.type == "identifier"}
    mappings = declared.type_mappings(member, [declared.Edited("fn", item.text, rust)], surroundings, named - unknown)
    return [*(study.findings(old, new) if old and new else ()), *mappings]
