"""Finds the Rust item that each C# declaration became, from the links and from the names inside linked types."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autoclaude.csharp.symbols import Declaration, Field, Method, Program, TypeSymbol
from autoclaude.rust.declarations import ItemPath, Variant
from autoclaude.translate.ported import forms
from autoclaude.translate.ported.habits import Habits
from autoclaude.translate.ported.inputs import Override, Ported, RealItem, RealType, TypeLink
from autoclaude.translate.ported.parameters import Callee, key, paired

_USUAL_PREFIXES = ("m_", "s_", "m", "k")
_STANDARD = ("std", "core", "alloc")


@dataclass(frozen=True)
class Access:
    """The ways to a field or a property."""

    stored: RealItem | None = None
    getter: RealItem | None = None
    setter: RealItem | None = None
    changer: RealItem | None = None
    """It gives `&mut`."""

    def __bool__(self) -> bool:
        return any((self.stored, self.getter, self.setter, self.changer))


class Counterparts:
    def __init__(self, program: Program, ported: Ported, prefixes: Sequence[str] = ()) -> None:
        self.inputs, self._prefixes = ported, (*prefixes, *_USUAL_PREFIXES)
        named = ((symbol, ported.links.get(symbol.member.name)) for symbol in program.types if symbol.member)
        self.links: dict[TypeSymbol, TypeLink] = {
            symbol: link for symbol, link in named if link and not _thrown(symbol)
        }
        self.callees: dict[Method, Callee] = {}
        self.fields: dict[Field, Access] = {}
        self.cases: dict[Field, Variant] = {}
        self.missing: set[Field | Method] = set()
        """They belong to what is ported, and the Rust has nothing for them."""
        self.split = {path for path, _ in ported.modules}
        """The C# files whose members are in several modules."""
        self._claimed = {item for items in ported.members.values() for item in items}
        for symbol in program.types if ported.members or ported.links else ():
            for field in symbol.fields:
                self._match_field(field)
            for method in sorted(symbol.methods, key=lambda each: len(each.parameters)):
                self._match_method(method)
        crates = {name for name, style in ported.crates.items() if style.is_theirs}
        self.habits = Habits(
            {m: callee for m, callee in self.callees.items() if callee.item.home.definition[0] in crates}
        )
        self.inherited: set[Method] = set()
        """They are still to be ported, and a person's trait gives their signatures."""
        for method in (method for symbol in program.types if self.callees for method in symbol.methods):
            self._share_with_trait(method)
        for method in (method for symbol in program.types if self.callees for method in symbol.methods):
            self._inherit(method)
        self.overrides: dict[Method, Override] = {}
        for method in (method for symbol in program.types if ported.overrides for method in symbol.methods):
            self._override(method)

    def data(self, symbol: TypeSymbol | None) -> RealType | None:
        link = self.links.get(symbol) if symbol else None
        return self.inputs.types.get(link.data) if link and link.data else None

    def trait(self, symbol: TypeSymbol) -> RealType | None:
        link = self.links.get(symbol)
        return self.inputs.types.get(link.trait) if link and link.trait else None

    def theirs(self, symbol: TypeSymbol | None) -> RealType | None:
        """Its struct or enum, if that was never a draft and so need have nothing that ours would."""
        return self.data(symbol) if symbol in self.links and symbol and not self.links[symbol].is_ours else None

    def definition(self, symbol: TypeSymbol) -> ItemPath | None:
        link = self.links.get(symbol)
        return link.trait or link.data if link else None

    def function_names(self, symbol: TypeSymbol) -> set[str]:
        """Those that a person has used in its `impl` blocks."""
        linked = (self.callees[method].item for method in symbol.methods if method in self.callees)
        return {
            item.name for item in (*linked, *self._members(symbol)) if item.declared.kind == "fn" and not item.trait
        }

    def is_ported(self, declaration: Declaration) -> bool:
        if isinstance(declaration, TypeSymbol):
            return declaration in self.links and not self.links[declaration].is_ours
        return declaration not in self.inherited and any(
            declaration in found for found in (self.callees, self.fields, self.cases, self.missing)
        )

    def access(self, members: Iterable[RealItem], field: Field | Method) -> Access:
        """By its name, among a type's members."""
        link = self.links.get(field.owner)
        names = self._keys(field.name, link)
        members = list(members)

        def named(spellings: Sequence[str], arity: int | None) -> RealItem | None:
            fitting = [each for each in members if _arity(each) == arity]
            wanted = (spelling.format(name) for name in names for spelling in spellings)
            return next((each for name in wanted for each in fitting if key(each.name) == name), None)

        return Access(
            named(["{}"], None),
            named(["{}", "get{}", "is{}"], 0),
            named(["set{}"], 1),
            named(["{}mut", "get{}mut"], 0),
        )

    def _keys(self, name: str, link: TypeLink | None) -> list[str]:
        keys = [key(name), key(without_prefix(name, self._prefixes))]
        renamed = {key(old): key(new) for old, new in link.names.items()} if link else {}
        return [renamed[each] for each in keys if each in renamed] or keys

    def _linked(self, declaration: Field | Method) -> tuple[RealItem, ...] | None:
        member = declaration.member
        return self.inputs.members.get((declaration.path, member.name)) if member and member.kind != "type" else None

    def _members(self, symbol: TypeSymbol) -> list[RealItem]:
        held = [member for real in (self.data(symbol), self.trait(symbol)) if real for member in real.members]
        return [*held, *(self.links[symbol].values if symbol in self.links else ())]

    def _property(self, declaration: Field | Method) -> Access:
        linked, members = self._linked(declaration) or (), self._members(declaration.owner)
        functions = [item for item in linked if item.declared.kind == "fn"]
        changer = next((item for item in functions if item.type.name == "&mut"), None)
        getter = next((item for item in functions if _arity(item) == 0 and item is not changer), None)
        setter = next((item for item in functions if _arity(item) == 1), None)
        stored = next((item for item in linked if item.declared.kind != "fn"), None)
        is_static = declaration.static or (isinstance(declaration, Field) and declaration.constant is not None)
        members = [item for item in members if _is_static(item) == is_static and item not in self._claimed]
        near = self.access(members, declaration)
        # A property with code is its accessors. A field of its name may be only where it keeps its value.
        is_backing = isinstance(declaration, Method) and not declaration.synthesized
        stored = stored or (None if is_backing else near.stored)
        return Access(stored, getter or near.getter, setter or near.setter, changer or near.changer)

    def _match_field(self, field: Field) -> None:
        link, real = self.links.get(field.owner), self.data(field.owner)
        if field.kind == "case" and link and real and real.declared.kind == "enum":
            names = self._keys(field.name, link)
            if variant := next(
                (each for each in real.declared.variants if key(each.name) in names and not each.fields), None
            ):
                self.cases[field] = variant
            else:
                self.missing.add(field)
        elif access := self._property(field):
            self.fields[field] = access
        elif self._linked(field) is not None:
            self.missing.add(field)
        elif link and real and not field.static and field.constant is None:
            # An automatic property that is still to be ported adds its field to our struct, and never to theirs.
            is_pending = link.is_ours and field.member is not field.owner.member
            self.missing.update(() if is_pending else [field])
        elif link and link.is_final and field.kind != "case" and field.member is field.owner.member:
            self.missing.add(field)

    def _match_method(self, method: Method) -> None:
        linked = self._linked(method)
        if method.role in ("main", "test") or (linked and _is_standard(method, linked)):
            return
        if method.kind in ("getter", "setter") and len(method.parameters) == (method.kind == "setter"):
            access = self._property(method)
            item = (access.getter if method.kind == "getter" else access.setter) or access.stored
        elif linked is not None:
            item = _closest(method, [item for item in linked if item.declared.kind == "fn"])
        else:
            item = self._namesake(method)
        if item is not None:
            self.callees[method] = paired(method, item, self.definition)
        elif linked is not None:
            self.missing.add(method)

    def _share_with_trait(self, method: Method) -> None:
        """What implements a trait's function tells which function that is."""
        item = self.callees[method].item if method in self.callees else None
        for slot in _slots(method) if item and item.trait else ():
            real = self.trait(slot.owner)
            declared = next((each for each in real.members if item and each.name == item.name), None) if real else None
            if declared and slot not in self.callees:
                self.callees[slot] = paired(slot, declared, self.definition)

    def _inherit(self, method: Method) -> None:
        slot = next((each for each in _slots(method) if each in self.callees and self.callees[each].item.trait), None)
        if slot and method not in self.callees and method not in self.missing:
            callee = self.callees[slot]
            pairs = zip(method.parameters, slot.parameters, strict=True)
            self.callees[method] = Callee(
                callee.item, {mine: callee.slots[p] for mine, p in pairs if p in callee.slots}
            )
            self.inherited.add(method)

    def _override(self, method: Method) -> None:
        found = self.inputs.overrides.get((method.path, method.member.name)) if method.member else None
        if found is None or method in self.callees or method.overrides or method.role or method.is_async:
            return
        callee = paired(method, found.item, self.definition)
        if len(callee.slots) == len(method.parameters):
            self.callees[method], self.overrides[method] = callee, found
            self.inherited.add(method)

    def _namesake(self, method: Method) -> RealItem | None:
        """An unlinked function that a call by this name would reach anyway."""
        name = "new" if method.kind == "constructor" else key(method.name)
        is_static = method.static or method.kind == "constructor"
        members = self._members(method.owner) if method.kind in ("method", "constructor") and not method.role else []
        for item in (item for item in members if _is_static(item) == is_static):
            if key(item.name) == name and _arity(item) == len(method.parameters) and item not in self._claimed:
                self._claimed.add(item)
                return item
        return None


def without_prefix(name: str, prefixes: Iterable[str]) -> str:
    """`Gain` for `mGain`. `max` keeps its `m`."""
    for prefix in prefixes:
        rest = name.removeprefix(prefix)
        if rest != name and (rest[:1].isupper() or (prefix.endswith("_") and rest[:1].isalpha())):
            return rest
    return name


def _slots(method: Method) -> list[Method]:
    """All that it overrides or implements."""
    direct = [*filter(None, [method.overrides]), *method.implements]
    return [*direct, *(slot for each in direct for slot in _slots(each))]


def _arity(item: RealItem) -> int | None:
    return len(item.declared.slots) if item.declared.kind == "fn" else None


def _is_static(item: RealItem) -> bool:
    return item.declared.kind != "field" and item.declared.receiver is None


def _thrown(symbol: TypeSymbol) -> bool:
    """Exceptions are all of one Rust type, whatever their classes were ported to."""
    base = symbol.base
    while base is not None and base.symbol is not None and base.symbol is not symbol:
        base = base.symbol.base
    return base is not None and base.kind == "exception"


def _is_standard(method: Method, linked: Sequence[RealItem]) -> bool:
    """It became an implementation of one of Rust's own traits, which is reached by the usual means."""
    trait = linked[0].trait
    is_rusts = trait is not None and (trait.definition[0] in _STANDARD or len(trait.definition) == 1)
    return is_rusts and (bool(method.role) or method.kind == "operator") and not is_operator(linked[0])


def is_operator(item: RealItem) -> bool:
    trait = item.trait.definition if item.trait else ()
    return len(trait) == 3 and trait[0] in _STANDARD and trait[1] == "ops" and not trait[2].endswith("Assign")


def _closest(method: Method, functions: Sequence[RealItem]) -> RealItem | None:
    """A link may join several overloads to several functions, or a method to its helpers as well."""

    def fit(item: RealItem) -> tuple[int, ...]:
        slots = item.declared.slots
        held = sum(forms.may_hold(p.type, slot.type) for p, slot in zip(method.parameters, slots, strict=False))
        exact = sum(key(p.name) == key(slot.name) for p, slot in zip(method.parameters, slots, strict=False))
        return len(slots) == len(method.parameters), key(item.name).startswith(key(method.name)), held, exact

    return max(functions, key=fit, default=None)
