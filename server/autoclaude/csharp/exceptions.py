"""The library's exception classes: their bases, their default messages and their constructors' parameters."""

from collections.abc import Mapping

_SYSTEM = "SystemException"
_CLASSES: Mapping[str, tuple[str | None, str]] = {
    "Exception": (None, "Exception of type 'System.Exception' was thrown."),
    "AggregateException": ("Exception", "One or more errors occurred."),
    "ApplicationException": ("Exception", "Error in the application."),
    "UnreachableException": ("Exception", "The program executed an instruction that was thought to be unreachable."),
    _SYSTEM: ("Exception", "System error."),
    "ArgumentException": (_SYSTEM, "Value does not fall within the expected range."),
    "ArgumentNullException": ("ArgumentException", "Value cannot be null."),
    "ArgumentOutOfRangeException": ("ArgumentException", "Specified argument was out of the range of valid values."),
    "DecoderFallbackException": ("ArgumentException", "Value does not fall within the expected range."),
    "EncoderFallbackException": ("ArgumentException", "Value does not fall within the expected range."),
    "ArithmeticException": (_SYSTEM, "Overflow or underflow in the arithmetic operation."),
    "DivideByZeroException": ("ArithmeticException", "Attempted to divide by zero."),
    "OverflowException": ("ArithmeticException", "Arithmetic operation resulted in an overflow."),
    "FormatException": (_SYSTEM, "One of the identified items was in an invalid format."),
    "IndexOutOfRangeException": (_SYSTEM, "Index was outside the bounds of the array."),
    "InvalidCastException": (_SYSTEM, "Specified cast is not valid."),
    "InvalidDataException": (_SYSTEM, "Found invalid data while decoding."),
    "InvalidOperationException": (_SYSTEM, "Operation is not valid due to the current state of the object."),
    "ChannelClosedException": ("InvalidOperationException", "The channel has been closed."),
    "ObjectDisposedException": ("InvalidOperationException", "Cannot access a disposed object."),
    "SwitchExpressionException": (
        "InvalidOperationException",
        "Non-exhaustive switch expression failed to match its input.",
    ),
    "IOException": (_SYSTEM, "I/O error occurred."),
    "DirectoryNotFoundException": ("IOException", "Attempted to access a path that is not on the disk."),
    "EndOfStreamException": ("IOException", "Attempted to read past the end of the stream."),
    "FileNotFoundException": ("IOException", "Unable to find the specified file."),
    "KeyNotFoundException": (_SYSTEM, "The given key was not present in the dictionary."),
    "NotImplementedException": (_SYSTEM, "The method or operation is not implemented."),
    "NotSupportedException": (_SYSTEM, "Specified method is not supported."),
    "PlatformNotSupportedException": ("NotSupportedException", "Operation is not supported on this platform."),
    "NullReferenceException": (_SYSTEM, "Object reference not set to an instance of an object."),
    "OperationCanceledException": (_SYSTEM, "The operation was canceled."),
    "TaskCanceledException": ("OperationCanceledException", "A task was canceled."),
    "OutOfMemoryException": (_SYSTEM, "Insufficient memory to continue the execution of the program."),
    "RankException": (_SYSTEM, "Attempted to operate on an array with the incorrect number of dimensions."),
    "StackOverflowException": (_SYSTEM, "Operation caused a stack overflow."),
    "InsufficientMemoryException": (
        "OutOfMemoryException",
        "Insufficient memory to continue the execution of the program.",
    ),
    "SecurityException": (_SYSTEM, "Security error."),
    "SerializationException": (_SYSTEM, "Serialization error."),
    "ValidationException": (
        "Exception",
        "Exception of type 'System.ComponentModel.DataAnnotations.ValidationException' was thrown.",
    ),
    "AuthenticationException": (_SYSTEM, "System error."),
    "CryptographicException": (_SYSTEM, "Error occurred during a cryptographic operation."),
    "HttpRequestException": ("Exception", "Exception of type 'System.Net.Http.HttpRequestException' was thrown."),
    "NotFiniteNumberException": ("ArithmeticException", "Number encountered was not a finite quantity."),
    "PathTooLongException": (
        "IOException",
        "The specified file name or path is too long, or a component of the specified path is too long.",
    ),
    "TimeoutException": (_SYSTEM, "The operation has timed out."),
    "UnauthorizedAccessException": (_SYSTEM, "Attempted to perform an unauthorized operation."),
}

BASES: Mapping[str, str | None] = {name: base for name, (base, _) in _CLASSES.items()}
MESSAGES: Mapping[str, str] = {name: message for name, (_, message) in _CLASSES.items()}

_USUAL = ((), ("message",), ("message", "innerException"))
_BY_PARAMETER = ((), ("paramName",), ("paramName", "message"), ("message", "innerException"))
_CONSTRUCTORS: Mapping[str, tuple[tuple[str, ...], ...]] = {
    "AggregateException": _USUAL[:2],
    "ArgumentException": (*_USUAL, ("message", "paramName"), ("message", "paramName", "innerException")),
    "ArgumentNullException": _BY_PARAMETER,
    "ArgumentOutOfRangeException": (*_BY_PARAMETER, ("paramName", "actualValue", "message")),
    "ObjectDisposedException": (("objectName",), ("objectName", "message"), ("message", "innerException")),
}


def constructors(name: str) -> tuple[tuple[str, ...], ...]:
    """The parameter names of each constructor."""
    return _CONSTRUCTORS.get(name, _USUAL)
