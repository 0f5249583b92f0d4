"""The habits of each crate: its error type, its prelude, its edition and whether it has `std`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from autoclaude.port.fitting.items import Items
from autoclaude.port.layout import Crate, Layout
from autoclaude.port.ledger import Standing
from autoclaude.rust import no_std
from autoclaude.rust.declarations import ItemPath, RustType, parse_type
from autoclaude.rust.modules import Module
from autoclaude.translate.ported import forms
from autoclaude.translate.ported.inputs import CrateStyle, Home, RealItem
from autoclaude.translate.ported.votes import agreed

_EXCEPTION = parse_type("dotnet::Exception")
_RESULT = parse_type("Result<()>")
_UNKNOWN = RustType("?")


def of_crates(
    layout: Layout,
    items: Items,
    linked: Iterable[Sequence[RealItem]],
    standings: Iterable[Standing],
    conventions: Mapping[str, Any],
) -> dict[str, CrateStyle]:
    """Only those that differ from a crate that a conversion would make."""
    errors = _errors(layout, linked, standings)
    chosen = parse_type(conventions["error_type"]) if "error_type" in conventions else None
    named = {crate: _chosen(layout, items, crate, chosen) for crate in layout.by_folder.values()} if chosen else {}
    found: dict[str, CrateStyle] = {}
    for crate in layout.by_folder.values():
        error = named.get(crate) or (None if chosen and not any(named.values()) else _majority(errors[crate.name]))
        if error is None and any(named.values()):
            # The convention names a type of another crate.
            error = next(filter(None, map(named.get, layout.below(crate))), _EXCEPTION)
        manifest, std = layout.packages.manifest(crate.folder), std_of(layout, crate)
        hashbrown = std != "always" and manifest.has_dependency("hashbrown")
        style = CrateStyle(error, std, hashbrown, layout.packages.edition(crate.folder), crate.is_theirs)
        found |= {crate.name: style} if style != CrateStyle() else {}
    return found


def module_errors(linked: Iterable[Sequence[RealItem]]) -> dict[ItemPath, RustType]:
    homes = ((item.home.definition, error) for item, error in _failing(linked))
    return agreed((home[:end], error) for home, error in homes for end in range(2, len(home)))


def named_results(layout: Layout, items: Items, linked: Iterable[Sequence[RealItem]]) -> dict[RustType, Home]:
    """An alias that is itself called `Result` would hide Rust's own from the rest of a module, so it is left out."""
    names = agreed((error, item.type.text.partition("<")[0].rpartition("::")[2]) for item, error in _failing(linked))
    wanted, found = set(names.values()) - {"Result"}, dict[RustType, Home]()
    for crate in layout.by_folder.values() if wanted else ():
        for module in layout.tree.modules(crate.name):
            for entry in (entry for entry in module.entries if entry.kind == "type" and entry.name in wanted):
                result = items.resolved(module, parse_type(f"{entry.name}<()>"))
                error = forms.failure(result)
                if error and names.get(error) == entry.name and forms.is_unit(forms.success(result)):
                    found.setdefault(error, items.home((*module.path, entry.name)))
    return found


def _failing(linked: Iterable[Sequence[RealItem]]) -> Iterator[tuple[RealItem, RustType]]:
    for item in dict.fromkeys(item for items in linked for item in items):
        error = forms.failure(item.type)
        if error and item.trait is None and error.name not in ("impl", "?", "()"):
            yield item, _EXCEPTION if forms.is_exception(error) else error


def _chosen(layout: Layout, items: Items, crate: Crate, error: RustType) -> RustType | None:
    root = layout.tree.root(crate.name)
    resolved = items.resolved(root, error) if root else None
    return resolved if resolved and layout.tree.entry(resolved.path) else None


def _errors(
    layout: Layout, linked: Iterable[Sequence[RealItem]], standings: Iterable[Standing]
) -> Mapping[str, Counter[RustType]]:
    found: dict[str, Counter[RustType]] = defaultdict(Counter)
    for item, error in _failing(linked):
        found[item.home.definition[0]][error] += 1
    for standing in standings if found else ():
        main = standing.main
        is_draft = main and standing.is_untouched and re.search(r"-> Result<[^{]*Exception>", main.text)
        if main and is_draft and (place := layout.located(main.file)):
            found[place.crate.name][_EXCEPTION] += 1
    return found


def _majority(errors: Counter[RustType]) -> RustType | None:
    """Of a person's error types the commonest, unless as many functions fail with `dotnet::Exception`."""
    best = max(errors, key=errors.__getitem__, default=_EXCEPTION)
    return best if errors[best] > errors[_EXCEPTION] else None


def std_of(layout: Layout, crate: Crate) -> no_std.Std:
    root = layout.tree.root(crate.name)
    return no_std.std_of(root.entries if root else ())


def prelude_of(layout: Layout, crate: Crate) -> ItemPath | None:
    """The path, from `crate` or from another crate, of the module that most of its files import whole."""
    return _prelude(tuple(layout.declared(crate).values()))


@lru_cache(maxsize=16)
def _prelude(modules: tuple[Module, ...]) -> ItemPath | None:
    globs = (path for module in modules for path in {path for path, _ in module.imports.get("*", ())})
    counts = Counter(path for path in globs if path[0] not in ("self", "super"))
    best = max(sorted(counts), key=counts.__getitem__, default=None)
    return best if best and (counts[best] * 2 >= len(modules) or best[-1] == "prelude") else None


def result_aliases(layout: Layout, items: Items) -> dict[ItemPath, RustType]:
    found = {}
    for place in dict.fromkeys([*layout.places.values(), *layout.members.values()]):
        module = layout.tree.module(place.path)
        if module and layout.tree.resolve(module, ("Result",)):
            found[place.path] = forms.failure(items.resolved(module, _RESULT)) or _UNKNOWN
        elif module is None and place.crate.is_theirs and _prelude_has_result(layout, place.crate):
            found[place.path] = _UNKNOWN
    return found


def _prelude_has_result(layout: Layout, crate: Crate) -> bool:
    root, prelude = layout.tree.root(crate.name), prelude_of(layout, crate)
    return bool(root and prelude and layout.tree.resolve(root, (*prelude, "Result")))
