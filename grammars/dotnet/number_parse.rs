//! Reading numbers as .NET's invariant culture does.

use std::ops::BitOr;

fn is_number_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// An integer, which may have a sign and white space around it.
pub fn parse_int<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let number = text.trim_end_matches('\0').trim_matches(is_number_space);
    number.parse::<i128>().ok()?.try_into().ok()
}

pub fn parse_bool(text: &str) -> Option<bool> {
    let word = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    word.to_ascii_lowercase().parse().ok()
}

pub fn checked_parse_bool(text: &str) -> Result<bool, Exception> {
    parse_bool(text).ok_or_else(|| {
        let message = format!("String '{text}' was not recognized as a valid Boolean.");
        Exception::new(&FORMAT_EXCEPTION, message)
    })
}

pub fn parse_char(text: &str) -> Result<char, Exception> {
    if text.utf16_len() == 1 {
        return Ok(text.char_at(0));
    }
    let message = "String must be exactly one character long.";
    Err(Exception::new(&FORMAT_EXCEPTION, message))
}

/// A number in the styles that its type allows by default.
pub fn parse<T: Parse>(text: &str) -> Result<T, Exception> {
    T::from_styled(text, T::STYLES)
}

pub fn parse_styled<T: Parse>(text: &str, styles: NumberStyles) -> Result<T, Exception> {
    T::from_styled(text, styles)
}

/// What a number's text may hold besides digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NumberStyles(u16);

impl NumberStyles {
    pub const NONE: Self = Self(0);

    pub const ALLOW_LEADING_WHITE: Self = Self(0x1);

    pub const ALLOW_TRAILING_WHITE: Self = Self(0x2);

    pub const ALLOW_LEADING_SIGN: Self = Self(0x4);

    pub const ALLOW_TRAILING_SIGN: Self = Self(0x8);

    pub const ALLOW_PARENTHESES: Self = Self(0x10);

    pub const ALLOW_DECIMAL_POINT: Self = Self(0x20);

    pub const ALLOW_THOUSANDS: Self = Self(0x40);

    pub const ALLOW_EXPONENT: Self = Self(0x80);

    pub const ALLOW_CURRENCY_SYMBOL: Self = Self(0x100);

    pub const ALLOW_HEX_SPECIFIER: Self = Self(0x200);

    pub const ALLOW_BINARY_SPECIFIER: Self = Self(0x400);

    pub const INTEGER: Self = Self(0x7);

    pub const NUMBER: Self = Self(0x6F);

    pub const FLOAT: Self = Self(0xA7);

    pub const CURRENCY: Self = Self(0x17F);

    pub const ANY: Self = Self(0x1FF);

    pub const HEX_NUMBER: Self = Self(0x203);

    pub const BINARY_NUMBER: Self = Self(0x403);

    fn allows(self, style: Self) -> bool {
        self.0 & style.0 != 0
    }

    /// Bits per digit and the digits, if these styles are hexadecimal or binary.
    fn bit_digits(self, text: &str) -> Option<(u32, &str)> {
        let bits = if self.allows(Self::ALLOW_HEX_SPECIFIER) {
            4
        } else {
            1
        };
        let digits = text
            .trim_end_matches('\0')
            .trim_start_matches(|c| self.allows(Self::ALLOW_LEADING_WHITE) && is_number_space(c))
            .trim_end_matches(|c| self.allows(Self::ALLOW_TRAILING_WHITE) && is_number_space(c));
        let wanted = self.allows(Self::ALLOW_HEX_SPECIFIER | Self::ALLOW_BINARY_SPECIFIER);
        wanted.then_some((bits, digits))
    }
}

impl BitOr for NumberStyles {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The number `digits × 10^exponent`.
struct Numeral {
    negative: bool,
    digits: String,
    exponent: i32,
}

impl Numeral {
    fn scan(text: &str, styles: NumberStyles) -> Option<Self> {
        use NumberStyles as Style;
        let mut rest = text.trim_end_matches('\0').chars().peekable();
        let mut take = |style: Option<Style>, set: &str| {
            rest.next_if(|&c| style.is_none_or(|style| styles.allows(style)) && set.contains(c))
        };
        let (spaces, numerals) = (" \t\n\u{B}\u{C}\r", "0123456789");
        let (mut sign, mut currency) = (None, None);
        loop {
            if (sign.is_none() || currency.is_some())
                && take(Some(Style::ALLOW_LEADING_WHITE), spaces).is_some()
            {
                continue;
            }
            let before = (sign, currency);
            sign = sign.or_else(|| take(Some(Style::ALLOW_LEADING_SIGN), "+-"));
            sign = sign.or_else(|| take(Some(Style::ALLOW_PARENTHESES), "("));
            currency = currency.or_else(|| take(Some(Style::ALLOW_CURRENCY_SYMBOL), "¤"));
            if before == (sign, currency) {
                break;
            }
        }
        let (mut digits, mut exponent) = (String::new(), 0);
        while let Some(digit) = take(None, numerals) {
            digits.push(digit);
            while take(Some(Style::ALLOW_THOUSANDS), ",").is_some() {}
        }
        if take(Some(Style::ALLOW_DECIMAL_POINT), ".").is_some() {
            while let Some(digit) = take(None, numerals) {
                digits.push(digit);
                exponent -= 1;
            }
        }
        if take(Some(Style::ALLOW_EXPONENT), "eE").is_some() {
            let direction = if take(None, "+-") == Some('-') { -1 } else { 1 };
            let power = std::iter::from_fn(|| take(None, numerals)?.to_digit(10));
            exponent +=
                direction * power.reduce(|n, digit| (n * 10 + digit).min(99_999_999))? as i32;
        }
        let mut unclosed = sign == Some('(');
        for c in rest {
            match c {
                _ if is_number_space(c) && styles.allows(Style::ALLOW_TRAILING_WHITE) => {}
                '+' | '-' if sign.is_none() && styles.allows(Style::ALLOW_TRAILING_SIGN) => {
                    sign = Some(c)
                }
                '¤' if currency.is_none() && styles.allows(Style::ALLOW_CURRENCY_SYMBOL) => {
                    currency = Some(c)
                }
                ')' if unclosed => unclosed = false,
                _ => return None,
            }
        }
        let negative = matches!(sign, Some('-' | '('));
        (!digits.is_empty() && !unclosed).then_some(Self {
            negative,
            digits,
            exponent,
        })
    }

    /// As Rust spells an integer, unless it has a fraction or more than `limit` digits.
    fn whole_text(&self, limit: usize) -> Option<String> {
        let digits = self.digits.trim_matches('0');
        if digits.is_empty() {
            return Some("0".to_string());
        }
        let dropped = self.digits.len() - self.digits.trim_end_matches('0').len();
        let zeros = usize::try_from(self.exponent + dropped as i32).ok()?;
        let sign = if self.negative { "-" } else { "" };
        (digits.len() + zeros <= limit).then(|| format!("{sign}{digits}{}", "0".repeat(zeros)))
    }
}

fn malformed_number(text: &str) -> Exception {
    let message = format!("The input string '{text}' was not in a correct format.");
    Exception::new(&FORMAT_EXCEPTION, message)
}

/// A number that can be read from text.
pub trait Parse: Sized {
    const STYLES: NumberStyles;

    fn from_styled(text: &str, styles: NumberStyles) -> Result<Self, Exception>;
}

impl<T: Whole> Parse for T {
    const STYLES: NumberStyles = NumberStyles::INTEGER;

    fn from_styled(text: &str, styles: NumberStyles) -> Result<Self, Exception> {
        let value = if let Some((bits, digits)) = styles.bit_digits(text) {
            if digits.is_empty() || !digits.chars().all(|c| c.is_digit(1 << bits)) {
                return Err(malformed_number(text));
            }
            u64::from_str_radix(digits, 1 << bits)
                .ok()
                .and_then(T::from_bit_pattern)
        } else {
            let numeral = Numeral::scan(text, styles).ok_or_else(|| malformed_number(text))?;
            numeral.whole_text(20).and_then(|whole| parse_int(&whole))
        };
        value.ok_or_else(|| too_large_for(T::DESCRIPTION))
    }
}

impl Parse for f64 {
    const STYLES: NumberStyles = NumberStyles(0xE7);

    fn from_styled(text: &str, styles: NumberStyles) -> Result<Self, Exception> {
        float_from_styled(text, styles)
    }
}

impl Parse for f32 {
    const STYLES: NumberStyles = NumberStyles(0xE7);

    fn from_styled(text: &str, styles: NumberStyles) -> Result<Self, Exception> {
        float_from_styled(text, styles)
    }
}

fn float_from_styled<T: std::str::FromStr>(
    text: &str,
    styles: NumberStyles,
) -> Result<T, Exception> {
    let word = text.trim().to_ascii_lowercase();
    let spelt = match Numeral::scan(text, styles) {
        Some(n) => format!(
            "{}{}e{}",
            if n.negative { "-" } else { "" },
            n.digits,
            n.exponent
        ),
        None if matches!(word.trim_start_matches(['+', '-']), "infinity" | "nan") => word,
        None => String::new(),
    };
    spelt.parse().map_err(|_| malformed_number(text))
}

impl Parse for rust_decimal::Decimal {
    const STYLES: NumberStyles = NumberStyles::NUMBER;

    fn from_styled(text: &str, styles: NumberStyles) -> Result<Self, Exception> {
        let numeral = Numeral::scan(text, styles).ok_or_else(|| malformed_number(text))?;
        decimal_from(&numeral).ok_or_else(|| too_large_for("a Decimal"))
    }
}

/// Keeps as many decimals as fit, and rounds half to even.
fn decimal_from(numeral: &Numeral) -> Option<rust_decimal::Decimal> {
    let digits = numeral.digits.trim_start_matches('0');
    (0..=(-numeral.exponent).clamp(0, 28))
        .rev()
        .find_map(|scale| {
            let length = digits.len() as i32 + numeral.exponent + scale;
            let (kept, dropped) = digits.split_at(length.clamp(0, digits.len() as i32) as usize);
            let zeros = (numeral.exponent + scale).clamp(0, 30) as usize;
            let mut units: i128 = format!("0{kept}{}", "0".repeat(zeros)).parse().ok()?;
            let dropped = dropped.trim_end_matches('0');
            units += i128::from(length >= 0 && (dropped > "5" || dropped == "5" && units % 2 == 1));
            let signed = if numeral.negative { -units } else { units };
            rust_decimal::Decimal::try_from_i128_with_scale(signed, scale as u32).ok()
        })
}

impl Parse for num_bigint::BigInt {
    const STYLES: NumberStyles = NumberStyles::INTEGER;

    fn from_styled(text: &str, styles: NumberStyles) -> Result<Self, Exception> {
        let value = match styles.bit_digits(text) {
            Some((bits, digits)) if digits.chars().all(|c| c.is_digit(1 << bits)) => {
                // The first bit is the sign.
                let width = digits.len() as u64 * u64::from(bits);
                let unsigned = Self::parse_bytes(digits.as_bytes(), 1 << bits);
                unsigned.map(|n| {
                    if n.bit(width - 1) {
                        n - (Self::ONE << width)
                    } else {
                        n
                    }
                })
            }
            Some(_) => None,
            None => {
                Numeral::scan(text, styles).and_then(|n| n.whole_text(usize::MAX)?.parse().ok())
            }
        };
        value.ok_or_else(|| Exception::new(&FORMAT_EXCEPTION, "The value could not be parsed."))
    }
}
