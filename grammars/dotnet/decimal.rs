//! `decimal` on top of rust_decimal.

use rust_decimal::Decimal;

/// Arithmetic that keeps trailing zeros as .NET does: `0.00 + 5` is `5.00`, and `10 / 4` is `2.5`.
pub trait DecimalMath: Sized {
    fn plus(self, other: Self) -> Self;

    fn minus(self, other: Self) -> Self;

    fn times(self, other: Self) -> Self;

    fn divided_by(self, other: Self) -> Self;

    fn modulo(self, other: Self) -> Self;

    fn checked_plus(self, other: Self) -> Result<Self, Exception>;

    fn checked_times(self, other: Self) -> Result<Self, Exception>;

    fn checked_divided_by(self, other: Self) -> Result<Self, Exception>;

    fn checked_modulo(self, other: Self) -> Result<Self, Exception>;

    /// The same value with at least this many decimals, as far as they fit.
    fn with_decimals(self, decimals: u32) -> Self;
}

impl DecimalMath for Decimal {
    fn plus(self, other: Decimal) -> Decimal {
        (self + other).with_decimals(self.scale().max(other.scale()))
    }

    fn minus(self, other: Decimal) -> Decimal {
        self.plus(-other)
    }

    fn times(self, other: Decimal) -> Decimal {
        let product = self * other;
        let is_small = |factor: Decimal| factor.mantissa().abs() >> 32 == 0;
        let scale = self.scale() + other.scale();
        // .NET drops a zero's decimals if a factor is long or they are very many.
        let has_long_factor = !is_small(self) || !is_small(other);
        let is_bare_zero = if has_long_factor {
            self.is_zero() || other.is_zero()
        } else {
            scale > 47
        };
        if is_bare_zero {
            return Decimal::ZERO;
        }
        product.with_decimals(scale)
    }

    fn divided_by(self, other: Decimal) -> Decimal {
        let quotient = (self / other).normalize();
        if quotient.is_zero() && !self.is_zero() {
            return quotient;
        }
        quotient.with_decimals(self.scale().saturating_sub(other.scale()))
    }

    fn modulo(self, other: Decimal) -> Decimal {
        if self.abs() < other.abs() {
            return self;
        }
        (self % other).with_decimals(self.scale().max(other.scale()))
    }

    fn checked_plus(self, other: Decimal) -> Result<Decimal, Exception> {
        let sum = self.checked_add(other).map(|_| self.plus(other));
        sum.ok_or_else(|| too_large_for("a Decimal"))
    }

    fn checked_times(self, other: Decimal) -> Result<Decimal, Exception> {
        let product = self.checked_mul(other).map(|_| self.times(other));
        product.ok_or_else(|| too_large_for("a Decimal"))
    }

    fn checked_divided_by(self, other: Decimal) -> Result<Decimal, Exception> {
        let quotient = self
            .checked_div(non_zero_divisor(other)?)
            .map(|_| self.divided_by(other));
        quotient.ok_or_else(|| too_large_for("a Decimal"))
    }

    fn checked_modulo(self, other: Decimal) -> Result<Decimal, Exception> {
        Ok(self.modulo(non_zero_divisor(other)?))
    }

    fn with_decimals(mut self, decimals: u32) -> Decimal {
        if self.scale() < decimals {
            self.rescale(decimals.min(Decimal::MAX_SCALE));
        }
        self
    }
}

pub fn non_zero_divisor<T: Default + PartialEq>(divisor: T) -> Result<T, Exception> {
    if divisor == T::default() {
        return Err(Exception::new(
            &DIVIDE_BY_ZERO_EXCEPTION,
            "Attempted to divide by zero.",
        ));
    }
    Ok(divisor)
}

/// Keeps 15 significant digits.
pub fn decimal_from_f64(value: f64) -> Result<Decimal, Exception> {
    decimal_from_float(value, 15)
}

/// Keeps 7 significant digits.
pub fn decimal_from_f32(value: f32) -> Result<Decimal, Exception> {
    decimal_from_float(value.into(), 7)
}

/// Scales in floating point, as .NET does, so that a near tie falls the same way.
fn decimal_from_float(value: f64, digits: i32) -> Result<Decimal, Exception> {
    let power_of_ten = |power: i32| 10_u128.pow(power.unsigned_abs()) as f64;
    let exponent = ((value.to_bits() >> 52) & 0x7FF) as i32 - 1022;
    if exponent > 96 {
        return Err(too_large_for("a Decimal"));
    }
    let mut power = (digits - 1 - ((exponent * 19728) >> 16)).min(28);
    let mut scaled = if power >= 0 {
        value * power_of_ten(power)
    } else {
        value / power_of_ten(power)
    };
    if power == -1 && value.abs() < power_of_ten(digits) {
        (scaled, power) = (value, 0);
    }
    if power < 28 && scaled.abs() < power_of_ten(digits - 1) {
        (scaled, power) = (scaled * 10.0, power + 1);
    }
    let units = scaled.round_ties_even() as i128 * 10_i128.pow((-power).max(0) as u32);
    // Rounding up to a power of ten leaves a zero that .NET does not remove.
    let kept_zeros = if units == 0 {
        0
    } else {
        (power - digits + 1).max(0) as u32
    };
    let result = Decimal::try_from_i128_with_scale(units, power.max(0) as u32);
    result
        .map(|exact| exact.normalize().with_decimals(kept_zeros))
        .map_err(|_| too_large_for("a Decimal"))
}

pub fn decimal_to_f64(value: Decimal) -> f64 {
    let units = value.mantissa().unsigned_abs();
    let magnitude = units as u64 as f64 + (units >> 64 << 64) as f64;
    let signed = if value.is_sign_negative() {
        -magnitude
    } else {
        magnitude
    };
    signed / 10_u128.pow(value.scale()) as f64
}
