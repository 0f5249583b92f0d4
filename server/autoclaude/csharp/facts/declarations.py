"""What declarations alone say of shapes: unset fields, the user's choices, and signatures that must agree."""

from dataclasses import replace

from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.construction import always_set, constructors, set_by_initializers, unset_fields
from autoclaude.csharp.facts.defaults import Defaults
from autoclaude.csharp.facts.hierarchy import compared_type
from autoclaude.csharp.facts.outline import Outline
from autoclaude.csharp.facts.places import Slot, site_of
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.symbols import Field, Method, TypeSymbol


class Declarations:
    def __init__(self, outline: Outline, defaults: Defaults, choices: Choices) -> None:
        self.outline, self.defaults, self.choices = outline, defaults, choices
        self.places, self.nulls, self.hierarchy = defaults.places, defaults.nulls, defaults.places.hierarchy
        self.required: set[Field] = set()
        self.events: list[Shape] = []
        for method in (method for symbol in self.hierarchy.types for method in symbol.methods):
            if (compared := compared_type(method)) is not None:
                # Rust compares like with like.
                own = self.places.fresh(method.owner.type)
                self.places.slots[method.parameters[0]] = (self.places.as_base(own, compared) or own).present()

    def declare(self, symbol: TypeSymbol) -> None:
        places, choices = self.places, self.choices
        self.defaults.scope = symbol
        for base in places.bases(symbol):
            self.places.note_instances(base, symbol)
        for field in [*unset_fields(symbol, self.outline), *(f for f in symbol.fields if f.static)]:
            if field.initializer is None and field.constant is None:
                self.defaults.leave(places.of(field))
        for field in symbol.fields:
            shape = places.of(field)
            self.places.note_instances(shape, symbol)
            self._choose_option(field, choices.field_type(field), field.name in choices.pin(field).get("optional", ()))
            if field.kind == "event":
                self.events.append(shape)
            if not (field.static or is_value_type(field.type) or places.has_empty(shape)):
                is_open = not self.hierarchy.descendants[symbol] and symbol not in choices.fixed.styles
                if set_by_initializers(field, self.outline) and is_open:
                    self.required.add(field)
                elif not all(field in always_set(c, early=True) for c in constructors(symbol) if self.outline.calls[c]):
                    self.defaults.leave(shape)
        for method in symbol.methods:
            self._declare_method(method)

    def _declare_method(self, method: Method) -> None:
        places, choices = self.places, self.choices
        pinned = choices.pinned(method).get("optional", ())
        for parameter in method.parameters:
            self._choose_option(parameter, choices.parameter_type(method, parameter.name), parameter.name in pinned)
        self._choose_option(method, choices.result_type(method), "return" in pinned)
        for other in filter(None, [method.overrides, *method.implements]):
            site = site_of(places.as_base(places.fresh(method.owner.type), other.owner))
            for mine, theirs in zip(method.parameters, other.parameters, strict=False):
                places.unify(places.of(mine), places.of(theirs).instantiate(site))
            wanted = places.result_of(other, site)
            is_generic_value = wanted.outer_null is not None and is_value_type(wanted.type)
            follows = is_generic_value and not other.result.annotated
            places.unify(places.result_of(method, {}), replace(wanted, enclosed=True) if follows else wanted)

    def _choose_option(self, slot: Slot, rust: str | None, is_pinned: bool) -> None:
        """An `Option` that a draft had is no new source of null, even once a person has edited the Rust around it."""
        shape = self.places.of(slot)
        real = None if is_value_type(shape.type) else self.choices.fixed.optional.get(slot)
        if (rust or "").startswith("Option<") or (real and not is_pinned):
            self.nulls.explicit(shape)
        elif is_pinned:
            self.nulls.pinned(shape)
        if real is False:
            self.nulls.bar(shape)
