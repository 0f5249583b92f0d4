//! Conversions that check their range, and other bases.

use std::fmt::{Binary, Display, LowerHex, Octal};

/// One of C#'s integer types.
pub trait Whole: TryFrom<i128> {
    /// How .NET's messages name it.
    const DESCRIPTION: &str;

    /// Reads the bits as two's complement, if there are not too many.
    fn from_bit_pattern(bits: u64) -> Option<Self>;
}

macro_rules! whole_numbers {
    ($($type:ty, $unsigned:ty, $description:literal;)*) => {$(
        impl Whole for $type {
            const DESCRIPTION: &str = $description;

            fn from_bit_pattern(bits: u64) -> Option<Self> {
                <$unsigned>::try_from(bits).ok().map(|bits| bits as Self)
            }
        }
    )*};
}

whole_numbers! {
    i8, u8, "a signed byte";
    u8, u8, "an unsigned byte";
    i16, u16, "an Int16";
    u16, u16, "a UInt16";
    i32, u32, "an Int32";
    u32, u32, "a UInt32";
    i64, u64, "an Int64";
    u64, u64, "a UInt64";
}

fn too_large_for(description: &str) -> Exception {
    let message = format!("Value was either too large or too small for {description}.");
    Exception::new(&OVERFLOW_EXCEPTION, message)
}

/// The same integer in another type.
pub fn narrow<T: Whole>(value: impl TryInto<T>) -> Result<T, Exception> {
    value.try_into().map_err(|_| too_large_for(T::DESCRIPTION))
}

/// The nearest integer, with ties to even.
pub fn round_to<T: TryFrom<i128>>(value: f64) -> T {
    let rounded = T::try_from(value.round_ties_even() as i128).ok();
    rounded
        .filter(|_| !value.is_nan())
        .expect("the value is out of range")
}

pub fn checked_round_to<T: Whole>(value: f64) -> Result<T, Exception> {
    narrow(if value.is_nan() {
        i128::MAX
    } else {
        value.round_ties_even() as i128
    })
}

pub fn checked_to_char(value: impl TryInto<u16>) -> Result<char, Exception> {
    value
        .try_into()
        .map(to_char)
        .map_err(|_| too_large_for("a character"))
}

/// In base 2, 8 or 16 a negative number is its two's complement.
pub fn to_base<T: Binary + Octal + Display + LowerHex>(value: T, base: i32) -> String {
    match base {
        2 => format!("{value:b}"),
        8 => format!("{value:o}"),
        10 => value.to_string(),
        16 => format!("{value:x}"),
        _ => panic!("Invalid Base."),
    }
}

/// The reverse of `to_base`.
pub fn from_base<T: Whole>(text: &str, base: i32) -> Result<T, Exception> {
    let fail = |kind, message: &str| Err(Exception::new(kind, message));
    if ![2, 8, 10, 16].contains(&base) {
        return fail(&ARGUMENT_EXCEPTION, "Invalid Base.");
    }
    if text.is_empty() {
        let message = "Specified argument was out of the range of valid values.";
        return fail(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message);
    }
    if text.starts_with('-') && base != 10 {
        let message = "String cannot contain a minus sign if the base is not 10.";
        return fail(&ARGUMENT_EXCEPTION, message);
    }
    let mut digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if base == 16 && matches!(digits.get(..2), Some("0x" | "0X")) {
        digits = &digits[2..];
    }
    let is_numeral = |c: char| c.is_digit(base as u32);
    if !digits.starts_with(is_numeral) {
        return fail(&FORMAT_EXCEPTION, "Could not find any recognizable digits.");
    }
    if !digits.chars().all(is_numeral) {
        let message = "Additional non-parsable characters are at the end of the string.";
        return fail(&FORMAT_EXCEPTION, message);
    }
    let value = match base {
        10 => parse_int(text),
        _ => u64::from_str_radix(digits, base as u32)
            .ok()
            .and_then(T::from_bit_pattern),
    };
    value.ok_or_else(|| too_large_for(T::DESCRIPTION))
}

pub fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}

pub fn from_hex(text: &str) -> Result<Vec<u8>, Exception> {
    let nibbles: Option<Vec<u32>> = text.chars().map(|c| c.to_digit(16)).collect();
    let fault = match nibbles {
        _ if text.utf16_len() % 2 == 1 => "its length is not a multiple of 2",
        None => "it contains a non-hex character",
        Some(nibbles) => {
            return Ok(nibbles
                .chunks(2)
                .map(|pair| (pair[0] * 16 + pair[1]) as u8)
                .collect());
        }
    };
    let message = format!("The input is not a valid hex string as {fault}.");
    Err(Exception::new(&FORMAT_EXCEPTION, message))
}

pub fn to_base64(bytes: &[u8]) -> String {
    base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes)
}

/// Skips white space and ignores spare bits at the end.
pub fn from_base64(text: &str) -> Result<Vec<u8>, Exception> {
    let config = base64::engine::general_purpose::PAD.with_decode_allow_trailing_bits(true);
    let engine = base64::engine::GeneralPurpose::new(&base64::alphabet::STANDARD, config);
    base64::Engine::decode(&engine, text.replace([' ', '\t', '\r', '\n'], "")).map_err(|_| {
        let message = "The input is not a valid Base-64 string as it contains a non-base 64 \
            character, more than two padding characters, or an illegal character among the \
            padding characters.";
        Exception::new(&FORMAT_EXCEPTION, message)
    })
}
