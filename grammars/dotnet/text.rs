//! What `ToString()` gives.

use std::fmt::{Display, LowerExp};
use std::str::FromStr;

/// A value as .NET prints it.
pub trait Text {
    fn text(&self) -> String;
}

macro_rules! text_by_display {
    ($($type:ty),*) => {$(
        impl Text for $type {
            fn text(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

text_by_display!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, char, str, String
);

text_by_display!(num_bigint::BigInt);

impl Text for bool {
    fn text(&self) -> String {
        if *self { "True" } else { "False" }.to_string()
    }
}

impl Text for f64 {
    fn text(&self) -> String {
        float_text(*self, 17)
    }
}

impl Text for f32 {
    fn text(&self) -> String {
        float_text(*self, 9)
    }
}

/// The shortest digits that read back the same, with an exponent outside `1e-4..1e{limit}`.
fn float_text<T: Display + LowerExp + FromStr + PartialEq>(value: T, limit: i32) -> String {
    let shortest = format!("{value:e}");
    let Some((mantissa, exponent)) = shortest.split_once('e') else {
        return shortest.replace("inf", "Infinity");
    };
    let exponent: i32 = exponent.parse().unwrap();
    // Of two equally near last digits, .NET takes the even one.
    let decimals = mantissa.trim_start_matches('-').len().saturating_sub(2);
    let nearest = format!("{value:.decimals$e}");
    let is_faithful = nearest.parse().is_ok_and(|read: T| read == value);
    if !(-4..limit).contains(&exponent) {
        let digits = if is_faithful { &nearest } else { &shortest };
        return format!("{}E{exponent:+03}", &digits[..mantissa.len()]);
    }
    match usize::try_from(decimals as i32 - exponent) {
        Ok(places) if is_faithful => format!("{value:.places$}"),
        _ => value.to_string(),
    }
}

impl Text for rust_decimal::Decimal {
    fn text(&self) -> String {
        if self.is_zero() { self.abs() } else { *self }.to_string()
    }
}

impl<T: Text> Text for Option<T> {
    fn text(&self) -> String {
        self.as_ref().map(T::text).unwrap_or_default()
    }
}

macro_rules! text_by_target {
    ($($pointer:ty),*) => {$(
        impl<T: Text + ?Sized> Text for $pointer {
            fn text(&self) -> String {
                T::text(self)
            }
        }
    )*};
}

text_by_target!(&T, &mut T, Box<T>, std::rc::Rc<T>, std::sync::Arc<T>);

macro_rules! text_of_tuples {
    ($(($($type:ident $index:tt),*)),*) => {$(
        impl<$($type: Text),*> Text for ($($type,)*) {
            fn text(&self) -> String {
                format!("({})", [$(self.$index.text()),*].join(", "))
            }
        }
    )*};
}

text_of_tuples! {
    (A 0, B 1),
    (A 0, B 1, C 2),
    (A 0, B 1, C 2, D 3),
    (A 0, B 1, C 2, D 3, E 4),
    (A 0, B 1, C 2, D 3, E 4, F 5),
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
}
