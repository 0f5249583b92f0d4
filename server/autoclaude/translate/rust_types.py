"""Spells shapes as Rust types, and the paths of what the workspace declares."""

import re
from collections.abc import Iterable, Mapping, Sequence

from autoclaude.catalogue.lessons import TypeMapping
from autoclaude.catalogue.loader import load, type_key
from autoclaude.catalogue.model import LibraryType
from autoclaude.csharp import bound as b
from autoclaude.csharp.facts import Facts
from autoclaude.csharp.facts.construction import constructors
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.places import generic_of, site_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.facts.slots import has_float_keys
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeParameter, TypeSymbol
from autoclaude.csharp.types import CHAR, STRING, VOID, Type
from autoclaude.rust.declarations import ItemPath
from autoclaude.rust.identifiers import pascal
from autoclaude.translate.contract import Unit
from autoclaude.translate.names import Names
from autoclaude.translate.ported.reach import Reach
from autoclaude.translate.report import Report

PRIMITIVES: Mapping[str, str] = {
    "sbyte": "i8", "byte": "u8", "short": "i16", "ushort": "u16", "int": "i32", "uint": "u32", "long": "i64",
    "ulong": "u64", "nint": "isize", "nuint": "usize", "float": "f32", "double": "f64", "bool": "bool", "char": "char",
}  # fmt: skip
EXCEPTION = "dotnet::Exception"
# The traits of generic math, each with its function and the C# member that gives it.
ARITHMETIC: Mapping[str, tuple[str, str]] = {
    "Addition": ("sum_with(self, other: Self)", "+"),
    "Subtraction": ("difference_with(self, other: Self)", "-"),
    "Multiplication": ("product_with(self, other: Self)", "*"),
    "Division": ("quotient_with(self, other: Self)", "/"),
    "Modulus": ("remainder_with(self, other: Self)", "%"),
    "Negation": ("negation(self)", "-"),
    "AdditiveIdentity": ("additive_identity()", "AdditiveIdentity"),
    "MultiplicativeIdentity": ("multiplicative_identity()", "MultiplicativeIdentity"),
}
_BOUNDS: Mapping[str, str] = {
    "Default": "Default", "PartialEq": "PartialEq", "Eq": "Eq", "PartialOrd": "PartialOrd", "Ord": "Ord",
    "Hash": "std::hash::Hash", "Debug": "std::fmt::Debug", "Text": "dotnet::Text", "Format": "dotnet::Format",
    **{name: f"dotnet::{name}" for name in (*ARITHMETIC, "Number", "Extremes", "Cases")}, "'static": "'static",
}  # fmt: skip
_IMPLIED_BY: Mapping[str, tuple[str, ...]] = {"PartialEq": ("Eq", "PartialOrd"), "Eq": ("Ord",), "PartialOrd": ("Ord",)}
_WORD = re.compile(r"(?<![\w:])[A-Z]\w*\b(?!::)")


class Types(Reach):
    """Seen from one member's module. Whatever it names goes into that member's report."""

    def __init__(
        self, facts: Facts, names: Names, units: Mapping[str, Unit], mappings: Sequence[TypeMapping], report: Report
    ) -> None:
        super().__init__(names.ported, report)
        self.facts, self.names, self.units = facts, names, units
        self.hierarchy, self.places = facts.hierarchy, facts.places
        self.mappings = {mapping.csharp.partition("<")[0].rpartition(".")[2]: mapping for mapping in mappings}
        self.handle = "std::sync::Arc" if facts.threaded else "std::rc::Rc"
        self.sendable = " + Send + Sync" if facts.starts_threads else ""
        self.string, self.char, self.void = map(self.places.fresh, (STRING, CHAR, VOID))

    @property
    def lent_text(self) -> Shape:
        """A `&str` that is held like a value."""
        shape = self.string.present()
        shape.null.literal = True
        return shape

    def parameter(self, name: str) -> Shape:
        return self.places.fresh(Type("parameter", name))

    def is_hidden(self, field: Field) -> bool:
        """It is a property that other types reach through methods."""
        plain = field.kind == "property" and not field.static and field not in self.facts.sharing.cells
        wanted = self.facts.choices.for_type(field.owner, "properties") == "methods"
        return plain and wanted and field not in self.ported.fields and self.hierarchy.styles[field.owner] == "struct"

    def unused_parameters(self, symbol: TypeSymbol) -> list[str]:
        """Rust wants each type parameter of a struct in some field."""
        shapes = [*map(self.places.of, instance_fields(symbol))]
        shapes += [base for base in self.places.bases(symbol) if base.type.symbol and self.has_data(base.type.symbol)]
        used = {part.type.name for shape in shapes for part in shape.parts()}
        return [pascal(parameter.name) for parameter in symbol.type_parameters if parameter.name not in used]

    def owned(self, shape: Shape) -> str:
        return f"Option<{self.present(shape)}>" if shape.optional else self.present(shape)

    def present(self, shape: Shape) -> str:
        bare = self.bare(shape)
        if shape.type.kind == "delegate":
            pointer = f"{self.handle}<{bare}>"
            return f"dotnet::Handlers<{pointer}>" if shape.group.multicast else pointer
        if shape.category == "view":
            return f"&{bare}"
        if self.is_dynamic(shape):
            return f"{self.handle if self.is_handle(shape) else 'Box'}<{bare}>"
        if self.is_handle(shape):
            return f"{self.handle}<{bare if shape.type.symbol else f'{self.cell(shape)}<{bare}>'}>"
        return bare

    def bare(self, shape: Shape) -> str:
        """Without `Option`, `Rc` or `Box`."""
        type_, library = shape.type, self.library(shape)
        is_mapped = type_.name in self.mappings and type_.kind in ("mapped", "primitive", "library", "string")
        # Where the order of a collection shows, the analysis has chosen the type that keeps it.
        keeps_order = (
            library is not None
            and shape.flow is not None
            and (shape.group.ordered or shape.group.slotted or shape.group.compared)
        )
        if is_mapped and not shape.is_literal and not (keeps_order and type_.kind == "library"):
            return self._mapped(shape)
        if shape.is_literal:
            return "&'static str"
        match type_.kind:
            case "primitive":
                return PRIMITIVES[type_.name]
            case "void" | "null":
                return "()"
            case "object":
                return "dotnet::Object"
            case "exception":
                return EXCEPTION
            case "parameter":
                return pascal(type_.name)
            case "tuple":
                return f"({', '.join(map(self.owned, shape.arguments))}{',' * (len(shape.arguments) == 1)})"
            case "delegate":
                return f"dyn {self.callable(shape)}{self.sendable}"
        if type_.symbol is not None:
            return self._declared(shape, type_.symbol)
        if shape.category == "mutable" and any(map(_holds_view, shape.arguments)):
            self.report.unknown_type(f"{type_.name} of Memory")
        if is_lazy(shape):
            return f"dotnet::Seq<{self.owned(shape.arguments[0])}>"
        if library is not None and library.compared and shape.has_comparer:
            if "Keyed" in library.compared and has_float_keys(shape):
                self.report.note("Rust cannot hash a floating-point key, so it is compared with each one in turn.")
            return self._fill(library.compared, library, shape)
        if library is not None and (key := unfit_key(library.bounds, site_of(shape))):
            self.report.unknown_type(f"{type_.name} with {key} keys")
        if library is not None and library.threaded and self.facts.starts_threads:
            return self._fill(library.threaded, library, shape)
        if library is not None and library.slotted and shape.flow is not None and shape.group.slotted:
            return self._fill(library.slotted, library, shape)
        if library is not None and library.rust:
            ordered = library.ordered and shape.flow is not None and shape.group.ordered
            return self._fill(library.ordered if ordered and library.ordered else library.rust, library, shape)
        self.report.unknown_type(type_.written or type_.name)
        return "dotnet::Untranslated"

    def borrowed(self, shape: Shape, mutable: bool = False) -> str:
        """What a reference to it points at."""
        library = self.library(shape)
        if self.is_unsized(shape, mutable) and library is not None and library.borrowed:
            return self._fill(library.borrowed, library, shape)
        return self.bare(shape) if self.is_unsized(shape, mutable) else self.present(shape)

    def is_unsized(self, shape: Shape, mutable: bool = False) -> bool:
        """Whether it is lent in another form than it is owned in."""
        library = self.library(shape)
        if (
            self.is_handle(shape)
            or is_lazy(shape)
            or (shape.type.name in self.mappings and shape.type.kind != "string")
        ):
            return False
        sliced = library is not None and library.borrowed is not None and (not mutable or shape.type.kind == "array")
        return sliced or shape.category == "view" or self.is_dynamic(shape)

    def is_dynamic(self, shape: Shape) -> bool:
        return self.style(shape) == "trait"

    def is_handle(self, shape: Shape) -> bool:
        return shape.shared and (shape.category == "mutable" or self.style(shape) in ("struct", "trait"))

    def style(self, shape: Shape) -> str:
        return self.hierarchy.styles[shape.type.symbol] if shape.type.symbol else ""

    def library(self, shape: Shape) -> LibraryType | None:
        # Once it is stored, a sorted query is a sequence like any other.
        return load().types[type_key("IEnumerable", 1)] if shape.category == "sequence" else shape.library

    def cell(self, shape: Shape) -> str:
        if self.facts.threaded:
            return "dotnet::Locked"
        plain = shape.type.kind == "primitive" or shape.type.is_enum or shape.category == "copy"
        is_generic = shape.outer_null is not None
        return "std::cell::Cell" if plain and not is_generic else "std::cell::RefCell"

    def callable(self, shape: Shape, trait: str = "Fn") -> str:
        *parameters, result = shape.arguments
        passing = shape.type.passing or [""] * len(parameters)
        spelled = [
            ("&mut " if how in ("ref", "out") else "") + self.owned(p)
            for p, how in zip(parameters, passing, strict=False)
        ]
        return f"{trait}({', '.join(spelled)}){self.arrow(self.owned(result), shape.group.fallible)}"

    def arrow(self, result: str, fallible: bool = False) -> str:
        if fallible:
            return f" -> {self.result(result, None)}"
        return "" if result == "()" else f" -> {result}"

    def path(self, declaration: Declaration, name: str) -> str:
        """Of an item that stands in the declaration's module."""
        self.report.mentioned[declaration] = None
        reals = (
            (self.ported.data(declaration), self.ported.trait(declaration))
            if isinstance(declaration, TypeSymbol)
            else ()
        )
        real = next((each for each in reals if each and each.declared.name == name), None)
        return self.reached(real.home) if real else self.named((*self.module_of(declaration), name))

    def module_of(self, declaration: Declaration) -> ItemPath:
        unit, member = self.units[declaration.path], declaration.member
        return self.ported.inputs.modules.get((unit.path, member.name if member else ""), (unit.crate, *unit.module))

    def struct(self, symbol: TypeSymbol) -> str:
        return self.path(symbol, self.names.struct(symbol))

    def trait(self, shape: Shape) -> str:
        assert shape.type.symbol is not None
        return self.path(shape.type.symbol, self.names.trait(shape.type.symbol)) + self.arguments(shape.arguments)

    def cast_holder(self, source: TypeSymbol, target: TypeSymbol) -> TypeSymbol | None:
        """The trait that has the method for this cast. None can name a type of a crate that depends on its own."""
        crate, casts = self.units[target.path].crate, self.facts.traits.casts
        holders = (s for s in [*reversed(self.hierarchy.ancestors[source]), source] if s is not target)
        return next((s for s in holders if target in casts[s] and self.units[s.path].crate == crate), None)

    def can_name(self, shape: Shape) -> bool:
        """No part of it is declared in a crate that depends on this one."""
        units = (self.units[part.type.symbol.path] for part in shape.parts() if part.type.symbol)
        return all(self.report.unit.crate not in unit.below for unit in units)

    def bring_trait(self, symbol: TypeSymbol) -> None:
        self.bring(self.path(symbol, self.names.trait(symbol)))

    def bring(self, path: str) -> None:
        if "::" in path:
            self.report.uses.add(path)

    def arguments(self, shapes: Iterable[Shape], turbofish: bool = False) -> str:
        spelled = ", ".join(map(self.owned, shapes))
        return f"{'::' * turbofish}<{spelled}>" if spelled else ""

    def own_shape(self, symbol: TypeSymbol) -> Shape:
        return self.places.fresh(symbol.type)

    def own_struct(self, symbol: TypeSymbol) -> str:
        return self.struct(symbol) + self.arguments(self.own_shape(symbol).arguments)

    def has_data(self, symbol: TypeSymbol) -> bool:
        """A base class that has no fields, and nothing to do when it is made, needs no struct."""
        owners = class_chain(symbol)
        return any(instance_fields(owner) or any(code_of(c.body) for c in constructors(owner)) for owner in owners)

    def generics(self, parameters: Sequence[TypeParameter], scope: TypeSymbol | Method) -> str:
        spelled = [f"{pascal(parameter.name)}: {self._bounds(parameter, scope)}" for parameter in parameters]
        return f"<{', '.join(spelled)}>" if spelled else ""

    def impl(self, symbol: TypeSymbol, trait: str = "", target: str = "") -> str:
        generics, real = self.generics(symbol.type_parameters, symbol), self.ported.data(symbol)
        if real and real.block and len(real.declared.generics) > len(symbol.type_parameters) and not (trait or target):
            return real.block
        if real and real.declared.lifetimes and not target:
            arguments = ["'_"] * real.declared.lifetimes + [pascal(each.name) for each in symbol.type_parameters]
            target = f"{self.struct(symbol)}<{', '.join(arguments)}>"
        return f"impl{generics} {f'{trait} for ' if trait else ''}{target or self.own_struct(symbol)}"

    def _bounds(self, parameter: TypeParameter, scope: TypeSymbol | Method) -> str:
        needed = self.facts.traits.bounds[generic_of(parameter.name, scope)]
        shapes = [self.places.fresh(constraint) for constraint in parameter.constraints]
        shapes = [shape for shape in shapes if shape.type.symbol is not scope or self._relies_on(parameter, scope)]
        traits = [self.trait(shape) for shape in shapes if self.is_dynamic(shape)]
        plain = [
            rust for name, rust in _BOUNDS.items() if name in needed and needed.isdisjoint(_IMPLIED_BY.get(name, ()))
        ]
        return " + ".join([*traits, "Clone", *plain]) + self.sendable

    def _relies_on(self, parameter: TypeParameter, scope: TypeSymbol | Method) -> bool:
        """In `Builder<T> where T : Builder<T>` the bound stays only if it must: Rust cannot prove it of an `Rc`."""
        methods = scope.methods if isinstance(scope, TypeSymbol) else [scope]
        for node in (node for method in methods if method.body for node in b.walk(method.body)):
            match node:
                case b.Call(b.Expr() as used) | b.FieldRef(b.Expr() as used) | b.Convert(used, "upcast"):
                    is_boxed = isinstance(node, b.Convert) and node.type.kind == "object"
                    if used.type.name == parameter.name and not is_boxed:
                        return True
        return any(method.static and method.virtual for method in methods)

    def _declared(self, shape: Shape, symbol: TypeSymbol) -> str:
        if self.style(shape) == "exception":
            return EXCEPTION
        if self.is_dynamic(shape):
            return f"dyn {self.trait(shape)}"
        return self.struct(symbol) + self.arguments(shape.arguments)

    def _fill(self, template: str, library: LibraryType, shape: Shape) -> str:
        site = dict(zip(library.parameters, shape.arguments, strict=False))
        return _WORD.sub(lambda word: self.owned(site[word[0]]) if word[0] in site else word[0], template)

    def _mapped(self, shape: Shape) -> str:
        mapping = self.mappings[shape.type.name]
        self.report.uses.update(mapping.imports)
        parameters = _WORD.findall(mapping.csharp.partition("<")[2])
        site = dict(zip(parameters, shape.arguments, strict=False))
        if shape.arguments and not site and "<" not in mapping.rust:
            return mapping.rust + self.arguments(shape.arguments)
        return _WORD.sub(lambda word: self.owned(site[word[0]]) if word[0] in site else word[0], mapping.rust)


def unfit_key(bounds: Mapping[str, Sequence[str]], site: Mapping[str, Shape]) -> str:
    """What kind of type argument cannot be hashed or totally ordered in Rust, if one must be."""
    keys = [site[name] for name, traits in bounds.items() if name in site and {"Eq", "Hash", "Ord"} & set(traits)]
    for key in keys:
        if key.type.is_float or key.category == "mutable":
            return "floating-point" if key.type.is_float else "collection"
        keys += key.arguments if key.type.kind == "tuple" else ()
    return ""


def _holds_view(shape: Shape) -> bool:
    return shape.category == "view" or (shape.type.kind == "tuple" and any(map(_holds_view, shape.arguments)))


def is_lazy(shape: Shape) -> bool:
    return shape.category == "sequence" and shape.group.lazy


def is_multicast(shape: Shape) -> bool:
    return shape.type.kind == "delegate" and shape.group.multicast


def natural_type(shape: Shape) -> str:
    """The Rust number that a C# number is, unless its place was given another."""
    return shape.number or PRIMITIVES[shape.type.name] if shape.type.kind == "primitive" else ""
