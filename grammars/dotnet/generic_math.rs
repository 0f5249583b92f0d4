//! The arithmetic of type parameters. Integers wrap around, and decimals keep their trailing zeros.

pub trait Addition {
    fn sum_with(self, other: Self) -> Self;
}

pub trait Subtraction {
    fn difference_with(self, other: Self) -> Self;
}

pub trait Multiplication {
    fn product_with(self, other: Self) -> Self;
}

pub trait Division {
    fn quotient_with(self, other: Self) -> Self;
}

pub trait Modulus {
    fn remainder_with(self, other: Self) -> Self;
}

pub trait Extremes: Sized {
    fn extremes() -> (Self, Self);
}

pub trait Negation {
    fn negation(self) -> Self;
}

pub trait AdditiveIdentity {
    fn additive_identity() -> Self;
}

pub trait MultiplicativeIdentity {
    fn multiplicative_identity() -> Self;
}

/// A number on its way from one type to another.
#[derive(Clone, Copy)]
pub enum AnyNumber {
    Whole(i128),
    Real(f64),
}

/// The conversions of `INumber<T>`.
pub trait Number: Sized {
    fn into_any_number(self) -> AnyNumber;

    /// Keeps a whole number's low bits, and clamps a real one.
    fn create_truncating(value: AnyNumber) -> Self;

    fn create_saturating(value: AnyNumber) -> Self;

    fn create_checked(value: AnyNumber) -> Result<Self, Exception>;
}

pub fn truncating<T: Number, S: Number>(value: S) -> T {
    T::create_truncating(value.into_any_number())
}

pub fn saturating<T: Number, S: Number>(value: S) -> T {
    T::create_saturating(value.into_any_number())
}

pub fn converting<T: Number, S: Number>(value: S) -> Result<T, Exception> {
    T::create_checked(value.into_any_number())
}

/// NaN if either is.
pub fn greater_number<T: PartialOrd>(x: T, y: T) -> T {
    let is_nan = y.partial_cmp(&y).is_none();
    if y > x || is_nan { y } else { x }
}

/// NaN if either is.
pub fn lesser_number<T: PartialOrd>(x: T, y: T) -> T {
    let is_nan = y.partial_cmp(&y).is_none();
    if y < x || is_nan { y } else { x }
}

pub fn absolute<T: Negation + AdditiveIdentity + PartialOrd>(value: T) -> T {
    if value < T::additive_identity() {
        value.negation()
    } else {
        value
    }
}

macro_rules! adding {
    ($($number:ty),*: $work:expr) => {$(
        impl Addition for $number {
            fn sum_with(self, other: Self) -> Self {
                $work(self, other)
            }
        }
    )*};
}

adding!(i8, u8, i16, u16, i32, u32, i64, u64: Self::wrapping_add);
adding!(f32, f64: std::ops::Add::add);
adding!(num_bigint::BigInt: std::ops::Add::add);
adding!(rust_decimal::Decimal: DecimalMath::plus);

macro_rules! subtracting {
    ($($number:ty),*: $work:expr) => {$(
        impl Subtraction for $number {
            fn difference_with(self, other: Self) -> Self {
                $work(self, other)
            }
        }
    )*};
}

subtracting!(i8, u8, i16, u16, i32, u32, i64, u64: Self::wrapping_sub);
subtracting!(f32, f64: std::ops::Sub::sub);
subtracting!(num_bigint::BigInt: std::ops::Sub::sub);
subtracting!(rust_decimal::Decimal: DecimalMath::minus);

macro_rules! multiplying {
    ($($number:ty),*: $work:expr) => {$(
        impl Multiplication for $number {
            fn product_with(self, other: Self) -> Self {
                $work(self, other)
            }
        }
    )*};
}

multiplying!(i8, u8, i16, u16, i32, u32, i64, u64: Self::wrapping_mul);
multiplying!(f32, f64: std::ops::Mul::mul);
multiplying!(num_bigint::BigInt: std::ops::Mul::mul);
multiplying!(rust_decimal::Decimal: DecimalMath::times);

macro_rules! dividing {
    ($($number:ty),*: $work:expr) => {$(
        impl Division for $number {
            fn quotient_with(self, other: Self) -> Self {
                $work(self, other)
            }
        }
    )*};
}

dividing!(i8, u8, i16, u16, i32, u32, i64, u64: Self::wrapping_div);
dividing!(f32, f64: std::ops::Div::div);
dividing!(num_bigint::BigInt: std::ops::Div::div);
dividing!(rust_decimal::Decimal: DecimalMath::divided_by);

macro_rules! negating {
    ($($number:ty),*: $work:expr) => {$(
        impl Negation for $number {
            fn negation(self) -> Self {
                $work(self)
            }
        }
    )*};
}

negating!(i8, u8, i16, u16, i32, u32, i64, u64: Self::wrapping_neg);
negating!(f32, f64: std::ops::Neg::neg);
negating!(num_bigint::BigInt: std::ops::Neg::neg);
negating!(rust_decimal::Decimal: std::ops::Neg::neg);

macro_rules! with_zero {
    ($($number:ty),*: $work:expr) => {$(
        impl AdditiveIdentity for $number {
            fn additive_identity() -> Self {
                $work
            }
        }
    )*};
}

with_zero!(i8, u8, i16, u16, i32, u32, i64, u64: 0);
with_zero!(f32, f64: 0.0);
with_zero!(num_bigint::BigInt: Self::ZERO);
with_zero!(rust_decimal::Decimal: Self::ZERO);

macro_rules! with_one {
    ($($number:ty),*: $work:expr) => {$(
        impl MultiplicativeIdentity for $number {
            fn multiplicative_identity() -> Self {
                $work
            }
        }
    )*};
}

with_one!(i8, u8, i16, u16, i32, u32, i64, u64: 1);
with_one!(f32, f64: 1.0);
with_one!(num_bigint::BigInt: Self::from(1));
with_one!(rust_decimal::Decimal: Self::ONE);

macro_rules! with_remainder {
    ($($number:ty),*: $work:expr) => {$(
        impl Modulus for $number {
            fn remainder_with(self, other: Self) -> Self {
                $work(self, other)
            }
        }
    )*};
}

with_remainder!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64: std::ops::Rem::rem);
with_remainder!(num_bigint::BigInt: std::ops::Rem::rem);
with_remainder!(rust_decimal::Decimal: DecimalMath::modulo);

macro_rules! with_extremes {
    ($($number:ty),*: $work:expr) => {$(
        impl Extremes for $number {
            fn extremes() -> (Self, Self) {
                $work
            }
        }
    )*};
}

with_extremes!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64: (Self::MIN, Self::MAX));
with_extremes!(rust_decimal::Decimal: (Self::MIN, Self::MAX));

macro_rules! whole_numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn into_any_number(self) -> AnyNumber {
                AnyNumber::Whole(self as i128)
            }

            fn create_truncating(value: AnyNumber) -> Self {
                match value {
                    AnyNumber::Whole(whole) => whole as Self,
                    AnyNumber::Real(real) => real as Self,
                }
            }

            fn create_saturating(value: AnyNumber) -> Self {
                match value {
                    AnyNumber::Whole(whole) => whole.clamp(Self::MIN as i128, Self::MAX as i128) as Self,
                    AnyNumber::Real(real) => real as Self,
                }
            }

            fn create_checked(value: AnyNumber) -> Result<Self, Exception> {
                let whole = match value {
                    AnyNumber::Whole(whole) => whole,
                    AnyNumber::Real(real) if real.is_nan() => return Err(overflow()),
                    AnyNumber::Real(real) => real as i128,
                };
                Self::try_from(whole).map_err(|_| overflow())
            }
        }
    )*};
}

whole_numbers!(i8, u8, i16, u16, i32, u32, i64, u64);

macro_rules! real_numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn into_any_number(self) -> AnyNumber {
                AnyNumber::Real(self.into())
            }

            fn create_truncating(value: AnyNumber) -> Self {
                match value {
                    AnyNumber::Whole(whole) => whole as Self,
                    AnyNumber::Real(real) => real as Self,
                }
            }

            fn create_saturating(value: AnyNumber) -> Self {
                Self::create_truncating(value)
            }

            fn create_checked(value: AnyNumber) -> Result<Self, Exception> {
                Ok(Self::create_truncating(value))
            }
        }
    )*};
}

real_numbers!(f32, f64);

/// One with decimals goes by way of a double.
impl Number for rust_decimal::Decimal {
    fn into_any_number(self) -> AnyNumber {
        match self.scale() {
            0 => AnyNumber::Whole(self.mantissa()),
            _ => AnyNumber::Real(decimal_to_f64(self)),
        }
    }

    fn create_truncating(value: AnyNumber) -> Self {
        Self::create_saturating(value)
    }

    fn create_saturating(value: AnyNumber) -> Self {
        Self::create_checked(value).unwrap_or(match value {
            AnyNumber::Real(real) if real > 0.0 => Self::MAX,
            AnyNumber::Real(real) if real < 0.0 => Self::MIN,
            _ => Self::ZERO,
        })
    }

    fn create_checked(value: AnyNumber) -> Result<Self, Exception> {
        match value {
            AnyNumber::Whole(whole) => Ok(Self::from(whole)),
            AnyNumber::Real(real) => decimal_from_f64(real),
        }
    }
}

/// As `Equals` has it, by which NaN equals itself.
pub fn is_same_number<T: PartialOrd>(a: &T, b: &T) -> bool {
    a == b || (a.partial_cmp(a).is_none() && b.partial_cmp(b).is_none())
}
