"""The analyses of the bound workspace. Each stage builds on those before it."""

from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.base_constructors import finish_new_objects, finished, split_base_constructors
from autoclaude.csharp.facts.borrows import Borrows
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.closures import Closures
from autoclaude.csharp.facts.exception_parameters import pass_exception_classes
from autoclaude.csharp.facts.flow import Flow
from autoclaude.csharp.facts.generic_virtuals import dispatch_generic_methods
from autoclaude.csharp.facts.hierarchy import Hierarchy, created_types
from autoclaude.csharp.facts.idioms import plainer, rewrite, rewrite_idioms
from autoclaude.csharp.facts.integers import Integers
from autoclaude.csharp.facts.outline import Outline
from autoclaude.csharp.facts.ref_fields import pass_setters
from autoclaude.csharp.facts.sharing import Sharing
from autoclaude.csharp.facts.texts import is_whole_program, mark_literal_strings, may_make_surrogate
from autoclaude.csharp.facts.throwing import Throwing
from autoclaude.csharp.facts.traits import Traits
from autoclaude.csharp.symbols import Program


def simplify(program: Program) -> None:
    """Rewrites it, once, into the forms that the analyses expect. They themselves leave it as it is."""
    if program.finishers is None:
        dispatch_generic_methods(program)
        rewrite_idioms(program)
        pass_exception_classes(program)
        pass_setters(program)
        program.finishers = split_base_constructors(program)
        finish_new_objects(program, program.finishers)


def simplify_body(program: Program, body: b.Block) -> None:
    """As far as that can be done without looking at the rest."""
    rewrite(body, plainer)
    rewrite(body, partial(finished, program.finishers or {}))


class Facts:
    def __init__(self, program: Program, choices: Choices) -> None:
        simplify(program)
        self.choices = choices
        self.outline = Outline(program)
        nodes = self.outline.everything()
        self.hierarchy = Hierarchy(program, created_types(nodes), choices)
        self.flow = Flow(self.outline, self.hierarchy, choices)
        self.places = self.flow.places
        mark_literal_strings(self.flow, choices)
        self.is_whole_program = is_whole_program(self.outline)
        self.has_surrogates = not self.is_whole_program or any(map(may_make_surrogate, nodes))
        """False only for a program that neither spells nor reads nor computes a character beyond U+FFFF."""
        self.closures = Closures(self.flow)
        self.traits = Traits(self.flow)
        self.borrows = Borrows(self.closures, self.traits, choices)
        self.sharing = Sharing(self.borrows)
        self.traits.give_up_debug()
        self.usage = self.borrows.usage
        self.throwing = Throwing(self.closures, self.traits, choices)
        self.integers = Integers(self.closures, choices)
        made = (node.entry for node in nodes if isinstance(node, b.LibraryCall) and node.entry.kind == "constructor")
        self.starts_threads = any(entry.owner.name == "Thread" for entry in made)
        """Closures and objects must be safe to send to another thread."""
        self.threaded = self.starts_threads or any(isinstance(node, b.Lock) for node in nodes)
        """What is shared is behind `Arc` and locks."""
