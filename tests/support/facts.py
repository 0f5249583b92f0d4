"""Analyses C# for tests, and finds its declarations by name."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts import Facts
from autoclaude.csharp.facts.choices import Choices
from support.binding import bound


class Analysed(Facts):
    """The facts of `Sample.Main`, of the members beside it, and of the types around it."""

    def __init__(self, main="", members="", types="", conventions=None):
        self.source = f"{types} class Sample {{ static void Main() {{ {main} }} {members} }}"
        super().__init__(bound(self.source), Choices(conventions or {}))

    def type(self, name):
        return only(symbol for symbol in self.hierarchy.types if symbol.name == name)

    def field(self, name):
        return only(field for symbol in self.hierarchy.types for field in symbol.fields if field.name == name)

    def method(self, name):
        """By `Name` or `Owner.Name`."""
        return only(
            method for method in self.outline.nodes if name in (method.name, f"{method.owner.name}.{method.name}")
        )

    def variable(self, name):
        return only(variable for variable in self.outline.owners if variable.name == name)

    def shape(self, name):
        """Of a variable, a field, or a method's result."""
        fields = [field for symbol in self.hierarchy.types for field in symbol.fields]
        slots = [*self.outline.owners, *fields, *(method for method in self.outline.nodes if not method.synthesized)]
        return self.places.of(only(slot for slot in slots if slot.name == name))

    def nodes(self, kind):
        """In the order of the source."""
        found = (node for node in self.outline.everything() if isinstance(node, kind))
        return sorted(found, key=lambda node: node.start)

    def reads(self, name):
        return [node for node in self.nodes(b.Local) if node.variable.name == name]

    def text(self, node):
        return self.source[node.start : node.end]

    def why_shared(self, name):
        """None if the type's objects are plain values."""
        return self.hierarchy.families[self.type(name)].root.shared


def only(items):
    (item,) = items
    return item
