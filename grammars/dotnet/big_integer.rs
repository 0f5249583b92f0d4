//! `BigInteger` on top of num-bigint.

use num_bigint::BigInt;

pub fn big_abs(value: &BigInt) -> BigInt {
    value.magnitude().clone().into()
}

/// The result has the sign of the power, where `modpow` follows the modulus.
pub fn mod_pow(value: &BigInt, exponent: &BigInt, modulus: &BigInt) -> BigInt {
    let remainder = big_abs(value).modpow(exponent, &big_abs(modulus));
    if *value < BigInt::ZERO && exponent.bit(0) {
        -remainder
    } else {
        remainder
    }
}

pub fn big_is_power_of_two(value: &BigInt) -> bool {
    *value > BigInt::ZERO && value.magnitude().count_ones() == 1
}

pub fn big_from_f64(value: f64) -> BigInt {
    num_traits::FromPrimitive::from_f64(value).expect("the value is not finite")
}

/// A negative count shifts to the right.
pub fn big_shift_left(value: &BigInt, count: i32) -> BigInt {
    if count < 0 {
        value >> count.unsigned_abs()
    } else {
        value << count
    }
}

/// The bits of the shortest two's complement, without its sign.
pub fn bit_length(value: &BigInt) -> i64 {
    if *value < BigInt::ZERO {
        (!value).bits() as i64
    } else {
        value.bits() as i64
    }
}

/// Drops the bits that do not fit, where num-bigint rounds.
pub fn big_to_f64(value: &BigInt) -> f64 {
    let spare = value.bits().saturating_sub(53);
    let kept = (value.magnitude() >> spare)
        .iter_u64_digits()
        .next()
        .unwrap_or(0);
    let magnitude = kept as f64 * (spare as f64).exp2();
    if *value < BigInt::ZERO {
        -magnitude
    } else {
        magnitude
    }
}

/// Works from the top 64 bits, so the value may be too large for an `f64`.
pub fn big_log(value: &BigInt, base: f64) -> f64 {
    if value.bits() < 32 || *value < BigInt::ZERO {
        return log(big_to_f64(value), base);
    }
    let top = (value << 64_u8) >> value.bits();
    let top = top.iter_u64_digits().next().unwrap_or(0) as f64;
    log(top, base) + (value.bits() as f64 - 64.0) / log(base, 2.0)
}

pub fn big_from_bytes(bytes: &[u8], is_unsigned: bool, is_big_endian: bool) -> BigInt {
    match (is_unsigned, is_big_endian) {
        (true, true) => BigInt::from_bytes_be(num_bigint::Sign::Plus, bytes),
        (true, false) => BigInt::from_bytes_le(num_bigint::Sign::Plus, bytes),
        (false, true) => BigInt::from_signed_bytes_be(bytes),
        (false, false) => BigInt::from_signed_bytes_le(bytes),
    }
}

pub fn big_to_bytes(value: &BigInt, is_unsigned: bool, is_big_endian: bool) -> Vec<u8> {
    let mut bytes = if is_unsigned {
        assert!(*value >= BigInt::ZERO, "a negative number is not unsigned");
        value.magnitude().to_bytes_le()
    } else {
        value.to_signed_bytes_le()
    };
    if is_big_endian {
        bytes.reverse();
    }
    bytes
}
