"""Turns a text file, however it was saved, into the one form that the rest of the product sees."""

import codecs
import re
from pathlib import Path

from autoclaude.syntax.limits import MAX_BYTES, RefusedSource, check_size

# UTF-32's little-endian mark begins with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE = 8192
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Windows maps the five bytes that the code page leaves undefined to the control characters of the same number.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_AS_WINDOWS_1252 = "autoclaude.windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _WINDOWS_1252[error.object[error.start]], error.start + 1


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def read_text(path: Path) -> str:
    """The decoded text of a file. A file past the size limit is refused without being read."""
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        return decode(file.read(MAX_BYTES + 1))


def decode(data: bytes | str, *, any_size: bool = False) -> str:
    """Text with no byte order mark and LF line ends, which always encodes as UTF-8."""
    if not any_size:
        check_size(len(data))
    text = _characters(data) if isinstance(data, bytes) else _SURROGATE.sub("\ufffd", data)
    if _is_binary(text):
        raise RefusedSource("this is a binary file, not text. Save it as UTF-8, or leave it out of the project.")
    # DOS editors end a file with Ctrl-Z, which the C# compiler drops too.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _characters(data: bytes) -> str:
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        # Files that passed through several editors mix the two encodings, so fall back a byte at a time.
        return data.decode("utf-8", _AS_WINDOWS_1252)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Code is largely ASCII in any language, so in UTF-16 its zero bytes fall on one side.
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) // 16 and min(even, odd) * 4 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_binary(text: str) -> bool:
    """A stray control character in a literal is still text; many of them are not."""
    sample = text[:_SAMPLE]
    odd = len(_CONTROL.findall(sample))
    return odd > max(2, len(sample) // 50) or (odd > 0 and odd * 4 >= len(sample))
