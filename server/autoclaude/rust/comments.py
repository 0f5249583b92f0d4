"""Any text as line comments that cannot swallow code or upset the compiler."""

import re

_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
# rustc refuses the characters that change the direction of text.
_HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_DOC = re.compile(r"^///(?!/)")
_MARGIN = re.compile(r"^\*+(?: |$)")


def comment_lines(text: str, documents: bool) -> list[str]:
    """`documents` says that an item follows, so that `///` may stay. Elsewhere rustc warns of it."""
    text = text.strip()
    # Block comments nest in Rust and not in C#, so a `/*` inside one would never end.
    in_block = text.startswith("/*") and text.endswith("*/")
    if in_block:
        text = text[2:-2].strip("*").strip()
    lines = []
    for raw in _LINE_BREAK.split(text):
        line = _HIDDEN.sub(lambda found: f"\\u{{{ord(found[0]):x}}}", raw.strip())
        if in_block:
            line = _MARGIN.sub("", line)
        if in_block or not line.startswith("//"):
            line = f"// {line}".rstrip()
        elif line.startswith("//!"):
            line = "// " + line[2:]
        lines.append(line if documents else _DOC.sub("//", line))
    return lines
