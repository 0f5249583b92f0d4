//! Arithmetic where .NET's answer is not Rust's.

use std::cmp::Ordering;
use std::ops::{Div, Rem};

/// The greater, or NaN if either is NaN.
pub fn max_f64(a: f64, b: f64) -> f64 {
    if a > b || a.is_nan() || a == b && b.is_sign_negative() {
        a
    } else {
        b
    }
}

/// The lesser, or NaN if either is NaN.
pub fn min_f64(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() || a == b && a.is_sign_negative() {
        a
    } else {
        b
    }
}

pub fn max_f32(a: f32, b: f32) -> f32 {
    max_f64(a.into(), b.into()) as f32
}

pub fn min_f32(a: f32, b: f32) -> f32 {
    min_f64(a.into(), b.into()) as f32
}

/// NaN equals itself and is less than every number.
pub fn compare_f64(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b)
        .unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()))
}

/// Rounds to a number of decimals, with ties to even.
pub fn round(value: f64, digits: i32) -> f64 {
    round_by(value, digits, f64::round_ties_even)
}

pub fn round_by(value: f64, digits: i32, to_whole: fn(f64) -> f64) -> f64 {
    assert!((0..=15).contains(&digits), "digits must be from 0 to 15");
    let scale = 10_i64.pow(digits as u32) as f64;
    if value.abs() < 1e16 {
        to_whole(value * scale) / scale
    } else {
        value
    }
}

pub fn round_f32_by(value: f32, digits: i32, to_whole: fn(f32) -> f32) -> f32 {
    assert!((0..=6).contains(&digits), "digits must be from 0 to 6");
    let scale = 10_i32.pow(digits as u32) as f32;
    if value.abs() < 1e8 {
        to_whole(value * scale) / scale
    } else {
        value
    }
}

/// -1, 0 or 1. Rust's `signum` never gives 0.
pub fn sign(value: f64) -> i32 {
    value.partial_cmp(&0.0).expect("NaN has no sign") as i32
}

pub fn checked_sign(value: f64) -> Result<i32, Exception> {
    let message = "Function does not accept floating point Not-a-Number values.";
    let order = value.partial_cmp(&0.0).map(|order| order as i32);
    order.ok_or_else(|| Exception::new(&ARITHMETIC_EXCEPTION, message))
}

/// The result of `checked_abs`, or .NET's exception.
pub fn abs_or_overflow<T>(result: Option<T>) -> Result<T, Exception> {
    let message = "Negating the minimum value of a twos complement number is invalid.";
    result.ok_or_else(|| Exception::new(&OVERFLOW_EXCEPTION, message))
}

/// NaN for a base that has no logarithms.
pub fn log(value: f64, base: f64) -> f64 {
    let undefined = base == 1.0 || value != 1.0 && (base == 0.0 || base == f64::INFINITY);
    if undefined { f64::NAN } else { value.log(base) }
}

/// The remainder after dividing to the nearest quotient.
pub fn ieee_remainder(x: f64, y: f64) -> f64 {
    let regular = x % y;
    let alternative = regular - y.abs().copysign(x);
    match alternative.abs().partial_cmp(&regular.abs()) {
        Some(Ordering::Less) => alternative,
        Some(Ordering::Equal) if (x / y).round_ties_even().abs() > (x / y).abs() => alternative,
        _ => regular,
    }
}

/// The quotient, with the remainder written to `remainder`.
pub fn divide<T: Clone + Div<Output = T> + Rem<Output = T>>(a: T, b: T, remainder: &mut T) -> T {
    *remainder = a.clone() % b.clone();
    a / b
}

/// The hash code of a 64-bit number.
pub fn fold_hash(bits: u64) -> i32 {
    (bits ^ (bits >> 32)) as i32
}

/// Both zeros hash alike, as do all NaNs.
pub fn hash_f64(value: f64) -> i32 {
    fold_hash(
        if value.is_nan() {
            f64::INFINITY
        } else {
            value + 0.0
        }
        .to_bits(),
    )
}

pub fn hash_f32(value: f32) -> i32 {
    if value.is_nan() {
        f32::INFINITY
    } else {
        value + 0.0
    }
    .to_bits() as i32
}
