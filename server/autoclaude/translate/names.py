"""The Rust name of every type and member. A name rests on declarations alone, so that it stays the same."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from autoclaude.csharp.facts import Facts
from autoclaude.csharp.facts.construction import phases
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeSymbol
from autoclaude.csharp.types import Type
from autoclaude.patterns.callees import full_name
from autoclaude.rust.identifiers import escape, pascal, screaming, snake
from autoclaude.translate.ported.constraints import given_names
from autoclaude.translate.ported.counterparts import Counterparts, without_prefix

_PRELUDE_NAMES = """
    Box Clone Copy Default Drop Eq Err Extend Fn FnMut From Into Iterator IntoIterator None Ok Option Ord PartialEq
    PartialOrd Result Self Send Sized Some String Sync ToString Vec
"""
_PRELUDE = frozenset(_PRELUDE_NAMES.split())
# Rust would call a method of `Rc`, `Clone` or the like instead.
_CLAIMED: Mapping[str, str] = {
    "clone": "duplicate",
    "drop": "discard",
    "into": "convert_into",
    "default": "default_value",
    "as_ref": "as_reference",
    "to_string": "to_text",
    "to_owned": "to_own",
    "fmt": "format_into",
    "eq": "is_equal",
    "ne": "is_unequal",
    "cmp": "compare_with",
}
_OPERATORS: Mapping[str, str] = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "&": "bitand", "|": "bitor", "^": "bitxor",
    "<<": "shl", ">>": "shr", ">>>": "unsigned_shr", "!": "not", "~": "complement", "++": "incremented",
    "--": "decremented", "==": "equal", "!=": "unequal", "<": "less", ">": "greater", "<=": "at_most", ">=": "at_least",
    "true": "is_true", "false": "is_false",
}  # fmt: skip
_BY_ROLE: Mapping[str, str] = {
    "main": "main",
    "get_enumerator": "iter",
    "hash_code": "hash_code",
    "to_string": "to_string",
}


class Names:
    def __init__(self, facts: Facts, ported: Counterparts, learned: Mapping[str, str]) -> None:
        hierarchy = self.hierarchy = facts.hierarchy
        self.ported, self._choices = ported, facts.choices
        self._real = {**dict(_learned_names(facts, learned)), **given_names(ported)}
        self._defaults = {method for method in facts.outline.tops if _is_default(facts, method)}
        self.types: dict[TypeSymbol, str] = {}
        self.members: dict[Field | Method, str] = {}
        self.declared: dict[str, set[str]] = defaultdict(set)
        """The names that each C# file's module declares."""
        self._written = {symbol.name for symbol in hierarchy.types}
        self._overloads: dict[tuple[TypeSymbol, str, str], list[Method]] = defaultdict(list)
        self._inside: dict[TypeSymbol, set[str]] = {}
        for symbol in sorted(hierarchy.types, key=lambda each: (each.kind == "interface", each.outer is not None)):
            self._name_type(symbol)
        for symbol in sorted(hierarchy.types, key=lambda each: len(hierarchy.ancestors[each])):
            self._name_fields(symbol)
            self._name_methods(symbol)
        called = {name for each, name in self.members.items() if isinstance(each, Method) and not each.static}
        self.hiding_traits = {"Hash"} if "hash" in called else set()
        """Importing one of these would hide a method of the workspace."""

    def struct(self, symbol: TypeSymbol) -> str:
        if real := self.ported.data(symbol):
            return real.declared.name
        is_base = self.hierarchy.styles[symbol] == "trait" and (symbol.abstract or symbol.kind == "interface")
        return self.types[symbol] + ("Base" if is_base else "")

    def trait(self, symbol: TypeSymbol) -> str:
        if real := self.ported.trait(symbol):
            return real.declared.name
        return self.types[symbol] + ("" if symbol.abstract or symbol.kind == "interface" else "Like")

    def lower(self, symbol: TypeSymbol) -> str:
        return snake(self.types[symbol])

    def of(self, declaration: Declaration) -> list[str]:
        if isinstance(declaration, TypeSymbol):
            return [self.struct(declaration), self.trait(declaration)]
        return [self.members[declaration]] if isinstance(declaration, Field | Method) else []

    def getter(self, owner: TypeSymbol, name: str) -> str:
        is_prefixed = self._choices.for_type(owner, "getters") == "get" and not name.startswith(("is_", "has_"))
        return f"get_{name.removeprefix('r#')}" if is_prefixed else name

    def is_free(self, member: Field | Method) -> bool:
        """It stands in the module, outside any `impl`."""
        style = self.hierarchy.styles[member.owner]
        if isinstance(member, Method) and member.static and member in self.ported.callees:
            return not self.ported.callees[member].item.is_held
        if isinstance(member, Method):
            is_slot = member.virtual or bool(member.implements)
            return member.role in ("main", "test") or (member.static and style in ("module", "trait") and not is_slot)
        if member.constant is not None:
            return style in ("module", "trait") or bool(member.owner.type_parameters)
        return member.static

    def _name_type(self, symbol: TypeSymbol) -> None:
        name = pascal(symbol.name)
        prefixed = symbol.kind == "interface" and symbol.name[:1] == "I" and symbol.name[1:2].isupper()
        wanted = [pascal(symbol.name[1:])] if prefixed and symbol.name[1:] not in self._written else []
        wanted += [name, pascal(symbol.outer.name) + name if symbol.outer else name + "Type"]
        if symbol.member and symbol.member.name in self.ported.inputs.clashing:
            wanted.remove(name)
        taken = set() if self.hierarchy.styles[symbol] == "module" else self.declared[symbol.path]
        wanted = [self._real[symbol]] if symbol in self._real else [each for each in wanted if each not in _PRELUDE]
        self.types[symbol] = claim(wanted, taken, "")
        if self.hierarchy.styles[symbol] == "trait":
            taken.update((self.struct(symbol), self.trait(symbol)))

    def _name_fields(self, symbol: TypeSymbol) -> None:
        own = {"base"} if symbol.base and symbol not in self.hierarchy.variant_of else set()
        own.update(self._real[field] for field in symbol.fields if field in self._real)
        for field in sorted(symbol.fields, key=lambda each: each.access != "public"):
            name = without_prefix(field.name, self._choices.field_prefixes)
            if field in self._real:
                self.members[field] = self._real[field]
            elif field.kind == "case":
                self.members[field] = escape(claim([pascal(field.name)], own, ""))
            elif self.is_free(field):
                wanted = [screaming(name), screaming(f"{symbol.name}_{name}")]
                self.members[field] = claim(wanted, self.declared[field.path])
            else:
                spelled = screaming(name) if field.constant is not None else snake(name)
                self.members[field] = escape(claim([spelled], own))

    def _name_methods(self, symbol: TypeSymbol) -> None:
        inherited = (self._inside.get(ancestor, set()) for ancestor in self.hierarchy.ancestors[symbol])
        taken = self._inside[symbol] = set[str]().union(*inherited)
        constructors = self.ported.function_names(symbol)
        taken |= constructors | {self._real[method] for method in symbol.methods if method in self._real}
        self.declared[symbol.path].update(self._real[m] for m in symbol.methods if m in self._real and self.is_free(m))
        pinned, own, beside = self._pinned_overloads(symbol), set[str](), set[str]()
        for method in (method for method in symbol.methods if method not in self._defaults):
            self._overloads[symbol, method.name, method.kind].append(method)
        for method in sorted(symbol.methods, key=lambda m: (m not in pinned, not m.role, len(m.parameters))):
            origin = self.hierarchy.origin(method)
            if method in self._real:
                self.members[method] = self._real[method]
            elif origin is not method and origin in self.members:
                self.members[method] = self.members[origin]
            elif method in self._defaults:
                self.members[method] = "default"
            elif method.role == "to_string":
                self.members[method] = "to_string"
            elif method in pinned:
                held = constructors if method.kind == "constructor" else taken
                scope = self.declared[method.path] if self.is_free(method) else held
                self.members[method] = escape(claim([pinned[method], *self._spellings(method)], scope))
            elif self.is_free(method):
                wanted = list(self._spellings(method))
                shared = self.declared[method.path]
                wanted = [
                    name if name in own or name not in shared else f"{self.lower(symbol)}_{name}" for name in wanted
                ]
                self.members[method] = escape(claim(wanted, shared))
            else:
                scope = constructors if method.kind == "constructor" else taken
                # A constructor may repeat a name of the base's, but none in its own `impl`.
                scope.add(name := claim(self._spellings(method), scope | beside))
                self.members[method] = escape(name)
            own.add(self.members[method])
            beside.update(() if self.is_free(method) else [self.members[method]])

    def _pinned_overloads(self, symbol: TypeSymbol) -> dict[Method, str]:
        """An overload that is added later must not take the name of one that has its Rust."""
        counts = Counter((method.name, method.kind) for method in symbol.methods)
        found = {}
        for method in symbol.methods:
            if counts[method.name, method.kind] > 1 and method.kind in ("method", "constructor") and not method.role:
                stems = (self._stem(method), *(("with", "from") if method.kind == "constructor" else ()))
                items = self._choices.pin(method).get("signatures", ())
                written = {item.rpartition("::")[2].removeprefix("r#") for item in items}
                if len(own := [name for name in written if any(f"{name}_".startswith(f"{s}_") for s in stems)]) == 1:
                    found[method] = own[0]
        return found

    def _spellings(self, method: Method) -> Iterator[str]:
        """From the plainest name to those that tell overloads apart."""
        stem = self._stem(method)
        if suffix := self.ported.habits.naming.suffix(method):
            yield f"{stem}_{suffix}"
        yield stem
        siblings = [each for each in self._overloads[method.owner, method.name, method.kind] if each is not method]
        fewest = min(siblings, key=lambda each: len(each.parameters), default=method)
        known = {parameter.name for parameter in fewest.parameters}
        extra = [snake(parameter.name) for parameter in method.parameters if parameter.name not in known]
        differing = [p.type for p in method.parameters if all(p.type != q.type for q in fewest.parameters)]
        by_name = "_".join(["with", *extra[:3]])
        by_type = "_".join(dict.fromkeys(map(_word, differing or [parameter.type for parameter in method.parameters])))
        constructs = method.kind == "constructor"
        if extra and len(method.parameters) > len(fewest.parameters):
            yield by_name if constructs else f"{stem}_{by_name}"
        if by_type:
            yield f"from_{by_type}" if constructs else f"{stem}_{by_type}"

    def _stem(self, method: Method) -> str:
        name = snake(method.name.rpartition(".")[2])
        match method.kind:
            case "constructor":
                return "create" if self.hierarchy.styles[method.owner] == "exception" else "new"
            case "method":
                name = self.ported.habits.naming.stem(method, name)
            case "static_constructor":
                return "initialize"
            case "operator":
                negation = method.name == "-" and len(method.parameters) == 1
                return "neg" if negation else _OPERATORS.get(method.name, "operator")
            case "conversion":
                outward = method.result.unwrapped.symbol is not method.owner
                return f"as_{_word(method.result)}" if outward else f"from_{_word(method.parameters[0].type)}"
            case "getter" if method.parameters:
                return "get"
            case "getter":
                name = self.getter(method.owner, name)
            case "setter":
                return "set" if len(method.parameters) > 1 else f"set_{name}"
        if not name.strip("_"):
            return "unnamed"
        if name == "main" and not method.role:
            return "run_main"
        return _BY_ROLE.get(method.role) or _CLAIMED.get(name, name)


def _learned_names(facts: Facts, learned: Mapping[str, str]) -> Iterator[tuple[TypeSymbol | Field | Method, str]]:
    """An override has its original's name, and a class with subclasses is several items, so neither takes one."""
    hierarchy = facts.hierarchy
    for symbol in hierarchy.types if learned else ():
        methods = (each for each in symbol.methods if each.kind != "setter" and hierarchy.origin(each) is each)
        is_one_item = hierarchy.styles[symbol] != "trait" or symbol.kind == "interface"
        named: list[TypeSymbol | Field | Method] = [*symbol.fields, *methods]
        for declaration in [symbol, *named] if is_one_item else named:
            name = learned.get(full_name(declaration), "")
            if name.removeprefix("r#").isidentifier():
                yield declaration, name


def claim(wanted: Iterable[str], taken: set[str], separator: str = "_") -> str:
    """The first of the names that is free, or else the last with a number."""
    names = list(wanted)
    numbered = (f"{names[-1]}{separator}{number}" for number in count(2))
    name = next((each for each in names if each not in taken), None) or next(n for n in numbered if n not in taken)
    taken.add(name)
    return name


def _word(type_: Type) -> str:
    if type_.kind in ("array", "nullable"):
        return _word(type_.arguments[0]) + ("s" if type_.kind == "array" else "_option")
    return {"tuple": "tuple", "delegate": "fn"}.get(type_.kind) or snake(type_.name).strip("_") or "value"


def _is_default(facts: Facts, method: Method) -> bool:
    """The constructor that C# supplies by itself is Rust's `Default`, wherever that trait can hold it."""
    symbol = method.owner
    if method.kind != "constructor" or not method.synthesized or method.parameters or method in facts.throwing.fallible:
        return False
    needs_more = bool(phases(method)[1]) or any(field in facts.flow.required for field in symbol.fields)
    return facts.hierarchy.styles[symbol] in ("struct", "trait") and not needs_more
