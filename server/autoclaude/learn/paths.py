"""Gives the names in learned Rust their full paths, so that it compiles in any other file."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from autoclaude.port.imports import bound_name, imported
from autoclaude.rust import tree as rs
from autoclaude.rust.index import RustFile
from autoclaude.rust.index_tokens import words
from autoclaude.rust.tokens import code_tokens, text_at
from autoclaude.rust.walk import walk

_ITEMS = ("fn", "struct", "enum", "trait", "const", "static", "type", "mod")


@dataclass(frozen=True)
class Surroundings:
    """What names mean in the file that a person edited."""

    paths: dict[str, str] = field(default_factory=dict)
    traits: tuple[str, ...] = ()
    """Imports that the file never names, and so needs for their methods."""

    @classmethod
    def of(cls, file: RustFile, module: Iterable[str], own_type: str, drafted: Iterable[str]) -> "Surroundings":
        """`drafted` are the imports that the translator wrote."""
        here = ["crate", *module]
        uses = [_absolute(path, here) for path in imported(file)]
        paths = {entry.name: "::".join([*here, entry.name]) for entry in file.entries if entry.kind in _ITEMS}
        paths |= {bound_name(path): path.partition(" as ")[0] for path in uses}
        paths |= {"super": "::".join(here[:-1] or here), "Self": paths.get(own_type, "Self")}
        named = {word for entry in file.entries if entry.kind != "use" for word in words(entry.text)}
        unnamed = {path for path in uses if bound_name(path) not in named or bound_name(path) in "*_"} - set(drafted)
        paths.pop("dotnet", None)
        return cls(paths, tuple(sorted(path for path in unnamed if not bound_name(path).islower())))

    def qualified(self, rust: str, variables: Iterable[str] = ()) -> str:
        tokens, own = code_tokens(rust), set(variables)
        for at, token in reversed(list(enumerate(tokens))):
            before, after = text_at(tokens, at - 1), text_at(tokens, at + 1)
            is_first = token.kind == "name" and before not in (".", "::") and after != ":" and token.text not in own
            if is_first and token.text in self.paths and (after in ("::", "(", "!") or not token.text.islower()):
                rust = rust[: token.start] + self.paths[token.text] + rust[token.end :]
        return rust

    def needed_by(self, code: rs.Node) -> list[str]:
        """A trait is used through a method or a type's function, and a glob through a name that nothing else gives."""
        nodes = list(walk(code))
        paths = [node.text for node in nodes if isinstance(node, rs.Name)]
        called = [
            node.function.text for node in nodes if isinstance(node, rs.Call) and isinstance(node.function, rs.Name)
        ]
        has_method = any(
            isinstance(node, rs.MethodCall) or (isinstance(node, rs.Macro) and "write" in node.name) for node in nodes
        )
        uses_a_trait = has_method or any(not path.islower() and "::" in path for path in called)
        has_bare_name = any("::" not in path for path in called) or any(path[0].isupper() for path in paths)
        return [path for path in self.traits if uses_a_trait or (has_bare_name and path.endswith("*"))]

    def written_in_full(self, rust: str) -> list[str]:
        """The first names of the paths that the person did not import. Drafts then spell them out too."""
        tokens = code_tokens(rust)
        starts = (
            at for at in range(len(tokens)) if text_at(tokens, at + 1) == "::" and text_at(tokens, at - 1) != "::"
        )
        return sorted({name for at in starts if (name := tokens[at].text).islower()} - {*self.paths, "dotnet"})


def _absolute(path: str, here: list[str]) -> str:
    first, _, rest = path.partition("::")
    if first == "self":
        return "::".join([*here, rest])
    if first == "super":
        return _absolute(rest if rest.startswith("super::") else f"self::{rest}", here[:-1] or here)
    return path
