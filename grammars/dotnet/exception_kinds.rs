//! The library's exception classes.

pub const EXCEPTION: Kind = Kind {
    name: "Exception",
    full_name: "System.Exception",
    base: None,
};

pub const AGGREGATE_EXCEPTION: Kind = Kind {
    name: "AggregateException",
    full_name: "System.AggregateException",
    base: Some(&EXCEPTION),
};

pub const APPLICATION_EXCEPTION: Kind = Kind {
    name: "ApplicationException",
    full_name: "System.ApplicationException",
    base: Some(&EXCEPTION),
};

pub const UNREACHABLE_EXCEPTION: Kind = Kind {
    name: "UnreachableException",
    full_name: "System.Diagnostics.UnreachableException",
    base: Some(&EXCEPTION),
};

pub const SYSTEM_EXCEPTION: Kind = Kind {
    name: "SystemException",
    full_name: "System.SystemException",
    base: Some(&EXCEPTION),
};

pub const ARGUMENT_EXCEPTION: Kind = Kind {
    name: "ArgumentException",
    full_name: "System.ArgumentException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const ARGUMENT_NULL_EXCEPTION: Kind = Kind {
    name: "ArgumentNullException",
    full_name: "System.ArgumentNullException",
    base: Some(&ARGUMENT_EXCEPTION),
};

pub const ARGUMENT_OUT_OF_RANGE_EXCEPTION: Kind = Kind {
    name: "ArgumentOutOfRangeException",
    full_name: "System.ArgumentOutOfRangeException",
    base: Some(&ARGUMENT_EXCEPTION),
};

pub const DECODER_FALLBACK_EXCEPTION: Kind = Kind {
    name: "DecoderFallbackException",
    full_name: "System.Text.DecoderFallbackException",
    base: Some(&ARGUMENT_EXCEPTION),
};

pub const ENCODER_FALLBACK_EXCEPTION: Kind = Kind {
    name: "EncoderFallbackException",
    full_name: "System.Text.EncoderFallbackException",
    base: Some(&ARGUMENT_EXCEPTION),
};

pub const ARITHMETIC_EXCEPTION: Kind = Kind {
    name: "ArithmeticException",
    full_name: "System.ArithmeticException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const DIVIDE_BY_ZERO_EXCEPTION: Kind = Kind {
    name: "DivideByZeroException",
    full_name: "System.DivideByZeroException",
    base: Some(&ARITHMETIC_EXCEPTION),
};

pub const OVERFLOW_EXCEPTION: Kind = Kind {
    name: "OverflowException",
    full_name: "System.OverflowException",
    base: Some(&ARITHMETIC_EXCEPTION),
};

pub const FORMAT_EXCEPTION: Kind = Kind {
    name: "FormatException",
    full_name: "System.FormatException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const INDEX_OUT_OF_RANGE_EXCEPTION: Kind = Kind {
    name: "IndexOutOfRangeException",
    full_name: "System.IndexOutOfRangeException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const INVALID_CAST_EXCEPTION: Kind = Kind {
    name: "InvalidCastException",
    full_name: "System.InvalidCastException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const INVALID_DATA_EXCEPTION: Kind = Kind {
    name: "InvalidDataException",
    full_name: "System.IO.InvalidDataException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const INVALID_OPERATION_EXCEPTION: Kind = Kind {
    name: "InvalidOperationException",
    full_name: "System.InvalidOperationException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const OBJECT_DISPOSED_EXCEPTION: Kind = Kind {
    name: "ObjectDisposedException",
    full_name: "System.ObjectDisposedException",
    base: Some(&INVALID_OPERATION_EXCEPTION),
};

pub const SWITCH_EXPRESSION_EXCEPTION: Kind = Kind {
    name: "SwitchExpressionException",
    full_name: "System.Runtime.CompilerServices.SwitchExpressionException",
    base: Some(&INVALID_OPERATION_EXCEPTION),
};

pub const IO_EXCEPTION: Kind = Kind {
    name: "IOException",
    full_name: "System.IO.IOException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const DIRECTORY_NOT_FOUND_EXCEPTION: Kind = Kind {
    name: "DirectoryNotFoundException",
    full_name: "System.IO.DirectoryNotFoundException",
    base: Some(&IO_EXCEPTION),
};

pub const END_OF_STREAM_EXCEPTION: Kind = Kind {
    name: "EndOfStreamException",
    full_name: "System.IO.EndOfStreamException",
    base: Some(&IO_EXCEPTION),
};

pub const FILE_NOT_FOUND_EXCEPTION: Kind = Kind {
    name: "FileNotFoundException",
    full_name: "System.IO.FileNotFoundException",
    base: Some(&IO_EXCEPTION),
};

pub const KEY_NOT_FOUND_EXCEPTION: Kind = Kind {
    name: "KeyNotFoundException",
    full_name: "System.Collections.Generic.KeyNotFoundException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const NOT_IMPLEMENTED_EXCEPTION: Kind = Kind {
    name: "NotImplementedException",
    full_name: "System.NotImplementedException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const NOT_SUPPORTED_EXCEPTION: Kind = Kind {
    name: "NotSupportedException",
    full_name: "System.NotSupportedException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const PLATFORM_NOT_SUPPORTED_EXCEPTION: Kind = Kind {
    name: "PlatformNotSupportedException",
    full_name: "System.PlatformNotSupportedException",
    base: Some(&NOT_SUPPORTED_EXCEPTION),
};

pub const NULL_REFERENCE_EXCEPTION: Kind = Kind {
    name: "NullReferenceException",
    full_name: "System.NullReferenceException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const OPERATION_CANCELED_EXCEPTION: Kind = Kind {
    name: "OperationCanceledException",
    full_name: "System.OperationCanceledException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const TASK_CANCELED_EXCEPTION: Kind = Kind {
    name: "TaskCanceledException",
    full_name: "System.Threading.Tasks.TaskCanceledException",
    base: Some(&OPERATION_CANCELED_EXCEPTION),
};

pub const OUT_OF_MEMORY_EXCEPTION: Kind = Kind {
    name: "OutOfMemoryException",
    full_name: "System.OutOfMemoryException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const RANK_EXCEPTION: Kind = Kind {
    name: "RankException",
    full_name: "System.RankException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const STACK_OVERFLOW_EXCEPTION: Kind = Kind {
    name: "StackOverflowException",
    full_name: "System.StackOverflowException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const TIMEOUT_EXCEPTION: Kind = Kind {
    name: "TimeoutException",
    full_name: "System.TimeoutException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const UNAUTHORIZED_ACCESS_EXCEPTION: Kind = Kind {
    name: "UnauthorizedAccessException",
    full_name: "System.UnauthorizedAccessException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const INSUFFICIENT_MEMORY_EXCEPTION: Kind = Kind {
    name: "InsufficientMemoryException",
    full_name: "System.InsufficientMemoryException",
    base: Some(&OUT_OF_MEMORY_EXCEPTION),
};

pub const SECURITY_EXCEPTION: Kind = Kind {
    name: "SecurityException",
    full_name: "System.Security.SecurityException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const SERIALIZATION_EXCEPTION: Kind = Kind {
    name: "SerializationException",
    full_name: "System.Runtime.Serialization.SerializationException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const VALIDATION_EXCEPTION: Kind = Kind {
    name: "ValidationException",
    full_name: "System.ComponentModel.DataAnnotations.ValidationException",
    base: Some(&EXCEPTION),
};

pub const AUTHENTICATION_EXCEPTION: Kind = Kind {
    name: "AuthenticationException",
    full_name: "System.Security.Authentication.AuthenticationException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const CRYPTOGRAPHIC_EXCEPTION: Kind = Kind {
    name: "CryptographicException",
    full_name: "System.Security.Cryptography.CryptographicException",
    base: Some(&SYSTEM_EXCEPTION),
};

pub const HTTP_REQUEST_EXCEPTION: Kind = Kind {
    name: "HttpRequestException",
    full_name: "System.Net.Http.HttpRequestException",
    base: Some(&EXCEPTION),
};

pub const NOT_FINITE_NUMBER_EXCEPTION: Kind = Kind {
    name: "NotFiniteNumberException",
    full_name: "System.NotFiniteNumberException",
    base: Some(&ARITHMETIC_EXCEPTION),
};

pub const PATH_TOO_LONG_EXCEPTION: Kind = Kind {
    name: "PathTooLongException",
    full_name: "System.IO.PathTooLongException",
    base: Some(&IO_EXCEPTION),
};

pub const CHANNEL_CLOSED_EXCEPTION: Kind = Kind {
    name: "ChannelClosedException",
    full_name: "System.Threading.Channels.ChannelClosedException",
    base: Some(&INVALID_OPERATION_EXCEPTION),
};
