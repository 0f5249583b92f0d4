"""What a person's Rust, or their crate, does not allow. Each check makes a gap or a note."""

from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Method
from autoclaude.rust import no_std
from autoclaude.rust.alignment import realign
from autoclaude.rust.finish import Finished
from autoclaude.rust.printer import Printed, print_node
from autoclaude.translate.contract import Gap
from autoclaude.translate.ported.inputs import CrateStyle
from autoclaude.translate.report import Report, Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def check_null(target: Shape) -> None:
    if target.null.root.barred:
        raise Unsupported("null where the Rust has no Option")


def check_copy(cx: Scope, value: Value) -> None:
    shape, sharing = value.shape, cx.facts.sharing
    real = cx.types.ported.theirs(shape.type.symbol)
    if real is not None and not real.has("Clone") and (value.bare or not cx.types.is_handle(shape)):
        raise Unsupported(f"copy of the Rust's {real.declared.name}, which is not Clone")
    if shape.flow is not None and shape.group in sharing.unshared and shape.group in sharing.conflicts:
        cx.report.note(
            f"This copies a {shape.type}, since the ported Rust holds it by value. The C# shares it "
            f"({sharing.conflicts[shape.group]}), so a change may not reach every copy."
        )


def check_conversion(cx: Scope, node: b.Convert) -> None:
    """Between a class and its base, which a person's types need not mirror."""
    source, target, found = node.operand.type.symbol, node.type.symbol, cx.types.ported
    if source is None or target is None or source is target or node.kind not in ("upcast", "downcast", "try_cast"):
        return
    real, style = found.theirs(source), cx.hierarchy.styles[target]
    if node.kind != "upcast":
        is_possible = not found.is_ported(source) or cx.hierarchy.styles[source] == "enum"
    elif style == "trait":
        is_possible = real is None or real.has(cx.names.trait(target))
    else:
        is_possible = style != "struct" or not found.is_ported(target)
    if not is_possible:
        raise Unsupported(f"{source.name} as {target.name}, which its Rust is not")


def check_numbers(cx: Scope, shape: Shape, trait: str = "") -> None:
    """An enum that is cast to or from a number must number its variants as the C# does."""
    found, symbol = cx.types.ported, shape.type.symbol
    real = found.theirs(symbol)
    if symbol is None or real is None or real.declared.kind != "enum":
        return
    cases = [(fold(f.constant), found.cases[f].number) for f in symbol.fields if f.constant and f in found.cases]
    has_fields = any(variant.fields for variant in real.declared.variants)
    if has_fields or any(theirs not in (ours, None) for ours, theirs in cases) or (trait and not real.has(trait)):
        raise Unsupported(f"cast between the Rust's {real.declared.name} and a number")


def check_std(cx: Scope, node: b.Expr, value: Value) -> None:
    style = cx.types.crate_style
    if style.std != "never" or not isinstance(node, b.LibraryCall | b.Intrinsic | b.Format):
        return
    if need := no_std.std_need(print_node(value.code).text, hashbrown=style.has_hashbrown):
        raise Unsupported(_needing(need))


def _needing(need: str) -> str:
    return f"{need} in a no_std crate"


def for_crate(text: Finished, style: CrateStyle, report: Report) -> Finished:
    if style.std == "always":
        return text

    def respelled(rust: str) -> str:
        return no_std.respelled(rust, hashbrown=style.has_hashbrown)

    whole = "\n".join([*(f"use {path};" for path in sorted(text.uses)), text.container, text.text])
    if need := no_std.std_need(whole, hashbrown=style.has_hashbrown):
        if style.std == "never":
            report.gaps[Gap(report.unit.path, report.unit.parsed.line(report.start), _needing(need), need)] = None
        else:
            report.note(f"This needs {need}, so this no_std crate builds it only where it links std.")
    printed = realign(Printed(text.text, text.origins), respelled(text.text))
    return replace(
        text,
        text=printed.text,
        origins=printed.origins,
        container=respelled(text.container),
        stub=text.stub and respelled(text.stub),
        uses=frozenset({*map(respelled, text.uses), *no_std.prelude_imports(whole)}),
    )


def report_conflicts(cx: Scope, method: Method) -> None:
    """An edited draft keeps its signature, whatever the C# has come to need since."""
    pinned, throwing = cx.facts.choices.pinned(method), cx.facts.throwing
    if not pinned or method not in cx.types.ported.callees:
        return
    places = {"return": cx.places.of(method)} | {each.name: cx.places.of(each) for each in method.parameters}
    needs = [
        f"an `Option<_>` for {'its result' if name == 'return' else name}"
        for name, shape in places.items()
        if shape.null.root.refused and name not in pinned.get("optional", ())
    ]
    panics = cx.facts.choices.for_member(method, "errors") == "panic"
    if throwing.has_errors(method) and not (method in throwing.fallible or pinned.get("fallible") or panics):
        needs.append("a `Result`")
    changed = [each for each in (cx.outline.this[method], *method.parameters) if each in cx.facts.usage.written]
    needs += [
        f"`&mut` for {each.name}"
        for each in changed
        if cx.facts.borrows.mode(each) == pinned.get("modes", {}).get(each.name) == "ref"
        and not cx.places.of(each).shared
    ]
    if needs:
        cx.report.note(f"Conflicts with its pin: the C# now needs {' and '.join(needs)}, which its Rust does not have.")
