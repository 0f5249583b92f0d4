"""Tells which of a Rust function's parameters each C# parameter became."""

from collections.abc import Callable
from dataclasses import dataclass, field

from autoclaude.csharp.symbols import Method, TypeSymbol, Variable
from autoclaude.rust.declarations import ItemPath, RustType, Slot
from autoclaude.translate.ported import forms
from autoclaude.translate.ported.inputs import RealItem


@dataclass
class Callee:
    """The function or field that a C# method became."""

    item: RealItem
    slots: dict[Variable, Slot] = field(default_factory=dict)
    receiver: Variable | None = None
    """The parameter of a static method that became `self`."""
    this: Slot | None = None
    """The parameter that `this` became."""

    def type_of(self, parameter: Variable) -> RustType | None:
        return self.slots[parameter].type if parameter in self.slots else None


def key(name: str) -> str:
    """Equal for `GetNoise2D` and `get_noise_2d`."""
    return name.removeprefix("r#").replace("_", "").lower()


def paired(method: Method, item: RealItem, definition: Callable[[TypeSymbol], ItemPath | None]) -> Callee:
    """By name, then by position if as many are left on both sides, then by type where that leaves no doubt."""
    callee, declared = Callee(item), item.declared
    if declared.kind != "fn":
        return Callee(item, {value: Slot(item.name, item.type) for value in method.parameters[-1:]})
    parameters, slots = list(method.parameters), list(declared.slots)
    has_this = not method.static and method.kind != "constructor"
    if declared.receiver and not has_this and parameters:
        owners = (p for p in parameters if p.type.symbol and definition(p.type.symbol) == item.home.definition)
        callee.receiver = next(owners, parameters[0])
        parameters.remove(callee.receiver)
    elif has_this and not declared.receiver and len(slots) > len(parameters):
        owner = definition(method.owner)
        callee.this = next((slot for slot in slots if forms.core(slot.type).path == owner), None)
        slots = [slot for slot in slots if slot is not callee.this]

    def pair(parameter: Variable, slot: Slot) -> None:
        callee.slots[parameter] = slot
        parameters.remove(parameter)
        slots.remove(slot)

    for parameter in list(parameters):
        if slot := next((slot for slot in slots if key(slot.name) == key(parameter.name)), None):
            pair(parameter, slot)
    if len(parameters) > len(slots):
        parameters = [parameter for parameter in parameters if parameter.modifier != "out"]
    if len(parameters) == len(slots):
        in_order = list(zip(parameters, slots, strict=True))
        if len(in_order) == 1 or all(forms.may_hold(parameter.type, slot.type) for parameter, slot in in_order):
            for parameter, slot in in_order:
                pair(parameter, slot)
    for parameter in list(parameters) if len(parameters) == len(slots) else ():
        fitting = [slot for slot in slots if forms.may_hold(parameter.type, slot.type)]
        if len(fitting) == 1 and sum(forms.may_hold(other.type, fitting[0].type) for other in parameters) == 1:
            pair(parameter, fitting[0])
    return callee
