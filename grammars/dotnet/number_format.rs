//! Standard and custom numeric format strings.

use std::fmt::{Binary, Display, LowerExp, UpperHex};

/// The invariant culture, which is the only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Culture;

/// A value laid out by a .NET format string, in the invariant culture.
pub trait Format {
    fn format(&self, format: &str) -> String;
}

macro_rules! format_integers {
    ($($type:ty),*) => {$(
        impl Format for $type {
            fn format(&self, format: &str) -> String {
                format_integer(self, format)
            }
        }
    )*};
}

format_integers!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
);

impl Format for f64 {
    fn format(&self, format: &str) -> String {
        format_float(self, format, 15)
    }
}

impl Format for f32 {
    fn format(&self, format: &str) -> String {
        format_float(self, format, 7)
    }
}

impl Format for rust_decimal::Decimal {
    fn format(&self, format: &str) -> String {
        match standard_format(format) {
            Some(('G' | 'R', None)) => self.text(),
            _ => Digits::of(&self.to_string(), false).laid_out(format),
        }
    }
}

impl Format for num_bigint::BigInt {
    fn format(&self, format: &str) -> String {
        let (bits, width) = match standard_format(format) {
            Some(('X', width)) => (4, width),
            Some(('B', width)) => (1, width),
            Some(('G' | 'R', _)) => {
                return format_integer(self, &format!("D{}", format.get(1..).unwrap_or("")));
            }
            _ => return format_integer(self, format),
        };
        // Two's complement, in as few digits as show the sign.
        let significant = if *self < Self::ZERO {
            !self
        } else {
            self.clone()
        };
        let width = width
            .unwrap_or(0)
            .max(significant.bits() as usize / bits + 1);
        let unsigned = self & ((Self::ONE << (width * bits)) - 1u8);
        format_integer(&unsigned, &format!("{}{width}", &format[..1]))
    }
}

impl<T: Format + ?Sized> Format for &T {
    fn format(&self, format: &str) -> String {
        T::format(self, format)
    }
}

impl<T: Format> Format for Option<T> {
    fn format(&self, format: &str) -> String {
        self.as_ref()
            .map(|value| value.format(format))
            .unwrap_or_default()
    }
}

/// The letter, in upper case, and the precision of a format such as `f2`.
fn standard_format(format: &str) -> Option<(char, Option<usize>)> {
    match format.as_bytes() {
        [] => Some(('G', None)),
        [letter, rest @ ..]
            if letter.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_digit) =>
        {
            Some((letter.to_ascii_uppercase().into(), format[1..].parse().ok()))
        }
        _ => None,
    }
}

fn format_integer(value: &(impl Display + UpperHex + Binary), format: &str) -> String {
    let plain = value.to_string();
    let Some((letter, precision)) = standard_format(format) else {
        return Digits::of(&plain, false).laid_out(format);
    };
    let width = precision.unwrap_or(0);
    match letter {
        'D' => format!("{value:00$}", width + usize::from(plain.starts_with('-'))),
        'X' if format.starts_with('x') => format!("{value:0width$X}").to_lowercase(),
        'X' => format!("{value:0width$X}"),
        'B' => format!("{value:0width$b}"),
        'G' | 'R' if width == 0 => plain,
        _ => Digits::of(&plain, false).laid_out(format),
    }
}

/// A standard format rounds the exact value. A custom one starts from `significant` digits.
fn format_float(
    value: &(impl Display + LowerExp + Text),
    format: &str,
    significant: usize,
) -> String {
    let rounded = match standard_format(format) {
        Some(('R', _) | ('G', None | Some(0))) if format.starts_with(['g', 'r']) => {
            return value.text().replace('E', "e");
        }
        Some(('R', _) | ('G', None | Some(0))) => return value.text(),
        Some(('G', Some(precision))) => format!("{value:.0$e}", precision - 1),
        Some(('E', precision)) => format!("{value:.0$e}", precision.unwrap_or(6)),
        Some(('P', precision)) => format!("{value:.0$}", precision.unwrap_or(2) + 2),
        Some((_, precision)) => format!("{value:.0$}", precision.unwrap_or(2)),
        None => format!("{value:.0$e}", significant - 1),
    };
    if rounded.ends_with(['f', 'N']) {
        return value.text();
    }
    Digits::of(&rounded, true).laid_out(format)
}

/// The number `0.digits × 10^point`. Its first and last digits are not zero.
#[derive(Clone)]
struct Digits {
    negative: bool,
    digits: Vec<u8>,
    point: i32,
    has_negative_zero: bool,
}

impl Digits {
    /// Reads a number as Rust prints it.
    fn of(number: &str, has_negative_zero: bool) -> Self {
        let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
        let fraction = mantissa
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len());
        let digits: Vec<u8> = mantissa
            .bytes()
            .filter(u8::is_ascii_digit)
            .skip_while(|&d| d == b'0')
            .collect();
        let point = digits.len() as i32 - fraction as i32 + exponent.parse::<i32>().unwrap();
        let negative = number.starts_with('-');
        Self {
            negative,
            digits,
            point,
            has_negative_zero,
        }
        .first_digits(i32::MAX)
    }

    /// Rounded to `count` digits, with halves away from zero.
    fn first_digits(mut self, count: i32) -> Self {
        let rounds_up = count >= 0 && self.digits.get(count as usize) >= Some(&b'5');
        self.digits.truncate(count.max(0) as usize);
        while self.digits.last() == Some(if rounds_up { &b'9' } else { &b'0' }) {
            self.digits.pop();
        }
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(rounds_up),
            None if rounds_up => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            None => (self.negative, self.point) = (self.negative && self.has_negative_zero, 0),
        }
        self
    }

    /// The digits at these places, of which the first significant one is 0.
    fn places(&self, places: std::ops::Range<i32>) -> String {
        let digit = |place| char::from(*self.digits.get(place as usize).unwrap_or(&b'0'));
        places.map(digit).collect()
    }

    /// Without a sign.
    fn fixed_point(&self, decimals: i32, grouped: bool) -> String {
        let mut text = self.places((self.point - 1).min(0)..self.point);
        if grouped {
            for position in (1..text.len()).rev().skip(2).step_by(3) {
                text.insert(position, ',');
            }
        }
        if decimals > 0 {
            text.push('.');
            text += &self.places(self.point..self.point + decimals);
        }
        text
    }

    /// Without a sign. `width` is the least number of digits in the exponent.
    fn scientific(mut self, decimals: i32, e: char, width: usize) -> String {
        let exponent = if self.digits.is_empty() {
            0
        } else {
            self.point - 1
        };
        self.point = 1;
        format!(
            "{}{e}{exponent:+0width$}",
            self.fixed_point(decimals, false),
            width = width + 1
        )
    }

    fn laid_out(mut self, format: &str) -> String {
        let Some((letter, precision)) = standard_format(format) else {
            return self.laid_out_custom(format);
        };
        let precision = precision.map_or(if letter == 'E' { 6 } else { 2 }, |p| p as i32);
        self.point += if letter == 'P' { 2 } else { 0 };
        let count = match letter {
            'E' => precision + 1,
            'G' | 'R' if precision == 0 => self.digits.len().max(29) as i32,
            'G' | 'R' => precision,
            _ => self.point + precision,
        };
        let number = self.first_digits(count);
        let sign = if number.negative { "-" } else { "" };
        let e = if format.starts_with(char::is_lowercase) {
            'e'
        } else {
            'E'
        };
        let length = number.digits.len() as i32;
        let unsigned = match letter {
            'C' if number.negative => return format!("(¤{})", number.fixed_point(precision, true)),
            'C' => format!("¤{}", number.fixed_point(precision, true)),
            'F' | 'N' => number.fixed_point(precision, letter == 'N'),
            'P' => number.fixed_point(precision, true) + " %",
            'E' => number.scientific(precision, e, 3),
            'G' | 'R' if (-3..=count).contains(&number.point) => {
                number.fixed_point(length - number.point, false)
            }
            'G' | 'R' => number.scientific(length - 1, e, 2),
            _ => panic!("Format specifier was invalid."),
        };
        format!("{sign}{unsigned}")
    }

    /// The sections are for positive numbers, negative ones and zero.
    fn laid_out_custom(self, format: &str) -> String {
        let sections = Picture::sections(format);
        let section_for = |wanted: usize| match sections.get(wanted) {
            Some(section) if !section.marks.is_empty() => wanted,
            _ => 0,
        };
        let mut chosen = section_for(if self.digits.is_empty() {
            2
        } else {
            self.negative.into()
        });
        let number = sections[chosen].scaled(self);
        if number.digits.is_empty() {
            chosen = section_for(2);
        }
        let text = sections[chosen].filled(&number);
        let signed = number.negative && chosen == 0 && !text.is_empty();
        if signed { format!("-{text}") } else { text }
    }
}

enum PictureMark {
    Digit,
    Point,
    /// The letter, whether a plus is shown, and the least number of digits.
    Exponent(char, bool, usize),
    Literal(String),
}

/// One section of a custom format, such as `#,##0.00`.
#[derive(Default)]
struct Picture {
    marks: Vec<PictureMark>,
    /// How many placeholders there are, and how many come before the point, a comma or a `0`.
    count: i32,
    point: Option<i32>,
    commas: Vec<i32>,
    zeros: Vec<i32>,
    /// The power of ten that `%` and `‰` multiply by.
    shift: i32,
    has_exponent: bool,
}

impl Picture {
    fn sections(format: &str) -> Vec<Self> {
        let mut sections = vec![Self::default()];
        let mut rest = format.chars();
        while let Some(c) = rest.next() {
            match c {
                ';' => sections.push(Self::default()),
                _ => sections.last_mut().unwrap().read_mark(c, &mut rest),
            }
        }
        sections
    }

    fn read_mark(&mut self, c: char, rest: &mut std::str::Chars) {
        let after = rest.as_str();
        let unsigned = after.strip_prefix(['+', '-']).unwrap_or(after);
        let mark = match c {
            '0' | '#' => {
                self.zeros.extend((c == '0').then_some(self.count));
                self.count += 1;
                PictureMark::Digit
            }
            '.' if self.point.is_none() => {
                self.point = Some(self.count);
                PictureMark::Point
            }
            '.' | ',' => {
                self.commas
                    .extend((self.count > 0 && self.point.is_none()).then_some(self.count));
                PictureMark::Literal(String::new())
            }
            '%' | '‰' => {
                self.shift += if c == '%' { 2 } else { 3 };
                PictureMark::Literal(c.into())
            }
            'E' | 'e' if unsigned.starts_with('0') && !self.has_exponent => {
                self.has_exponent = true;
                *rest = unsigned.trim_start_matches('0').chars();
                PictureMark::Exponent(
                    c,
                    after.starts_with('+'),
                    unsigned.len() - rest.as_str().len(),
                )
            }
            '\'' | '"' => PictureMark::Literal(rest.take_while(|&next| next != c).collect()),
            '\\' => PictureMark::Literal(rest.take(1).collect()),
            _ => PictureMark::Literal(c.into()),
        };
        self.marks.push(mark);
    }

    /// The number as this section scales and rounds it. A comma just before the point divides by 1000.
    fn scaled(&self, mut number: Digits) -> Digits {
        let whole = self.point.unwrap_or(self.count);
        let thousands = self.commas.iter().filter(|&&at| at == whole).count() as i32;
        number.point += self.shift - 3 * thousands;
        let extra = if self.has_exponent {
            0
        } else {
            number.point - whole
        };
        number.first_digits(self.count + extra)
    }

    fn filled(&self, number: &Digits) -> String {
        let whole = self.point.unwrap_or(self.count);
        let grouped = self.commas.iter().any(|&at| at != whole);
        let point = if self.has_exponent {
            whole
        } else {
            number.point
        };
        // Places count down from the left: 1 is the units and 0 the tenths.
        let highest = self
            .zeros
            .first()
            .map_or(0, |at| whole - at)
            .max(point)
            .max(0);
        let lowest = self
            .zeros
            .last()
            .map_or(1, |at| whole - at)
            .min(point + 1 - number.digits.len() as i32);
        let push_places = |text: &mut String, high: i32, low: i32| {
            for place in (low.max(lowest.min(1))..=high.min(highest)).rev() {
                *text += &number.places(point - place..point - place + 1);
                if grouped && place > 1 && place % 3 == 1 {
                    text.push(',');
                }
            }
        };
        let mut text = String::new();
        // The first placeholder, or the point, also takes the digits that have none.
        let (mut high, mut place) = (highest, whole);
        for mark in &self.marks {
            match mark {
                PictureMark::Digit => {
                    push_places(&mut text, high, place);
                    place -= 1;
                    high = place;
                }
                PictureMark::Point => {
                    push_places(&mut text, high, 1);
                    high = 0;
                    text.extend((lowest < 1 && whole < self.count).then_some('.'));
                }
                &PictureMark::Exponent(e, plus, width) => {
                    let exponent = if number.digits.is_empty() {
                        0
                    } else {
                        number.point - point
                    };
                    let sign = if exponent < 0 {
                        "-"
                    } else if plus {
                        "+"
                    } else {
                        ""
                    };
                    text += &format!("{e}{sign}{:0width$}", exponent.abs());
                }
                PictureMark::Literal(literal) => text += literal,
            }
        }
        text
    }
}
