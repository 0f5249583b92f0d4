"""XML documentation comments as Markdown."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

_REPLACEMENTS = (
    (r'<(?:see|seealso|paramref|typeparamref)\s+\w+="(?:\w:)?([^"]*)"\s*/>', r"`\1`"),
    (r"<(?:c|code)>(.*?)</(?:c|code)>", r"`\1`"),
    (r'<(?:param|typeparam)\s+name="([^"]*)"\s*>\s*', "\n\n* `\\1`: "),
    (r'<exception\s+cref="(?:\w:)?([^"]*)"\s*>\s*', "\n\nFails with `\\1`: "),
    (r"<returns>\s*", "\n\nReturns: "),
    (r"<(?:para|remarks|example|item|value)>", "\n\n"),
    (r"</?[A-Za-z][^<>]*>", ""),
)


def as_markdown(comments: list[str]) -> Iterator[str]:
    lines = (line.strip() for text in comments for line in (text.splitlines() if text.startswith("//") else [text]))
    for is_documentation, run in groupby(
        lines, key=lambda line: line.startswith("///") and not line.startswith("////")
    ):
        if not is_documentation:
            yield from run
            continue
        text = "\n".join(line[3:].strip() for line in run)
        for pattern, replacement in _REPLACEMENTS:
            text = re.sub(pattern, replacement, text, flags=re.DOTALL)
        text = re.sub(r"\n\s*\n\s*", "\n\n", html.unescape(text).strip())
        is_item = False
        for line in text.splitlines():
            continues = is_item and bool(line) and not line.startswith("* ")
            is_item = continues or line.startswith("* ")
            # rustdoc would run a fenced block as a test.
            yield f"/// {'  ' * continues}{line.strip().replace('```', '`')}".rstrip()
