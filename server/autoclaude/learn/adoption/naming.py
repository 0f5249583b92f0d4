"""How alike a C# name and a Rust name are, given the ways in which porters rename things."""

import re
from functools import lru_cache
from itertools import accumulate

from rapidfuzz.distance import Indel

from autoclaude.learn.adoption.csharp_side import Original
from autoclaude.learn.adoption.profiles import key_of, words_of
from autoclaude.learn.adoption.rust_side import Ported

SAME, CUSTOMARY, EXTENDED = 1.0, 0.9, 0.7

# What Rust's traits and guidelines call the members that every C# type may have.
_CUSTOMARY = {
    "ToString": "fmt", "Equals": "eq", "GetHashCode": "hash hash_code", "CompareTo": "cmp partial_cmp",
    "Dispose": "drop", "~": "drop", "GetEnumerator": "iter into_iter", "MoveNext": "next", "Count": "len",
    "Length": "len", "Parse": "from_str", "TryParse": "from_str parse", "this": "index index_mut get set",
    "Add": "push insert", "ToArray": "to_vec to_bytes", "operator ==": "eq", "operator !=": "ne",
    "operator <": "lt", "operator <=": "le", "operator >": "gt", "operator >=": "ge", "operator +": "add",
    "operator -": "sub neg", "operator *": "mul", "operator /": "div", "operator %": "rem", "operator !": "not",
    "operator ~": "not", "operator &": "bitand", "operator |": "bitor", "operator ^": "bitxor",
    "operator <<": "shl", "operator >>": "shr",
}  # fmt: skip
_NUMBERS = {
    "sbyte": "i8", "byte": "u8", "short": "i16", "ushort": "u16", "int": "i32", "uint": "u32", "long": "i64",
    "ulong": "u64", "float": "f32", "single": "f32", "double": "f64", "boolean": "bool",
}  # fmt: skip
_SIZED = re.compile(r"(?<![a-z])(u?)_?int_?(16|32|64)\b")
_FILLERS = frozenset({"get", "is", "async", "test", "tests", "ut", "the", "internal", "impl"})
_SEQUENCES = frozenset({"list", "vec", "span", "memory", "enumerable", "array", "collection", "iterator"})
_SYNONYMS = {"str": "string", "usize": "i32", "dictionary": "map", **dict.fromkeys(_SEQUENCES, "[]")}
_TYPE_NOISE = frozenset(
    {"mut", "dyn", "impl", "ref", "in", "out", "this", "option", "result", "box", "rc", "arc", "into", "as", "read",
     "only", "hash", "void", "params", "item", "static"}
)  # fmt: skip


def name_likeness(original: Original, item: Ported) -> float:
    if original.role == "constructor":
        return _constructor_likeness(original, item)
    if original.member.kind == "conversion":
        return CUSTOMARY if item.name in ("from", "try_from", "into") else 0
    if item.name in _CUSTOMARY.get(original.name, "").split():
        return 0 if item.trait == "Debug" else CUSTOMARY
    if original.member.kind in ("operator", "indexer", "finalizer"):
        return 0
    if original.role == "property" and words_of(item.name)[:1] in (("set",), ("with",)) and item.key != original.key:
        return EXTENDED if item.key in (f"set{original.key}", f"with{original.key}") else 0
    return CUSTOMARY if is_prefixed(original, item) else likeness(original.name, item.name)


def is_prefixed(original: Original, item: Ported) -> bool:
    """Whether a free function has its type's name in front, as in `matrix_invert` and `test_matrix_invert`."""
    return (
        item.role == "function"
        and not item.owner
        and essence(item.name) == essence(original.owner) + essence(original.name)
    )


def spellings(original: Original) -> set[str]:
    """The keys under which to look for its Rust anywhere in the tree."""
    return (
        {original.key, essence(original.name), essence(original.owner) + essence(original.name)}
        if original.role != "constructor"
        else set()
    )


@lru_cache(maxsize=1 << 18)
def likeness(csharp: str, rust: str) -> float:
    if not (csharp and rust):
        return 0
    if key_of(csharp) == key_of(rust):
        return SAME
    ours, theirs = _essential_words(csharp), _essential_words(rust)
    if essence(csharp) == essence(rust):
        return CUSTOMARY
    if essence(rust).startswith(essence(csharp)) and essence(csharp) in accumulate(theirs):
        return EXTENDED
    shared = 2 * len(set(ours) & set(theirs)) / (len(set(ours)) + len(set(theirs)))
    spelled = Indel.normalized_similarity(essence(csharp), essence(rust))
    return EXTENDED * max(shared, spelled if spelled > 0.85 else 0)


@lru_cache(maxsize=1 << 16)
def essence(name: str) -> str:
    return "".join(_essential_words(name))


@lru_cache(maxsize=1 << 16)
def _essential_words(name: str) -> tuple[str, ...]:
    sized = _SIZED.sub(
        lambda found: (found[1] or "i") + found[2], "_".join(words_of(name)).replace("_", " ").replace("u int", "uint")
    )
    words = tuple(_NUMBERS.get(word, word) for word in sized.split())
    return tuple(word for word in words if word not in _FILLERS) or words or (name,)


@lru_cache(maxsize=1 << 14)
def type_words(written: str) -> frozenset[str]:
    """What a type says once borrowing and wrapping are left out: `[]` and `u8`, for `byte[]` and for `&Vec<u8>`."""
    words = (word for name in re.findall(r"(?<!')\b\w+", written) for word in _essential_words(name))
    found = {_SYNONYMS.get(word, word) for word in words if word not in _TYPE_NOISE}
    return frozenset(found | ({"[]"} if "[" in written else set()))


def _constructor_likeness(original: Original, item: Ported) -> float:
    if item.has_self or not {"Self", item.owner} & set(re.findall(r"\w+", item.result)):
        return 0
    if item.name == "new":
        return SAME
    if item.name == "default":
        return 0 if original.parameters else CUSTOMARY
    return EXTENDED if words_of(item.name)[:1] in (("new",), ("with",), ("from",), ("try",), ("create",)) else 0.3
