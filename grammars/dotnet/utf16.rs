//! C# counts text in UTF-16 code units.

use std::cmp::Ordering;

/// A code unit as a `char`. Rust has no surrogates, so U+100000 plus the unit stands in for one.
pub fn to_char(unit: u16) -> char {
    let unit = u32::from(unit);
    char::from_u32(unit)
        .or(char::from_u32(0x10_0000 + unit))
        .unwrap()
}

pub fn is_high_surrogate(c: char) -> bool {
    ('\u{10D800}'..='\u{10DBFF}').contains(&c)
}

pub fn is_low_surrogate(c: char) -> bool {
    ('\u{10DC00}'..='\u{10DFFF}').contains(&c)
}

pub fn is_surrogate(c: char) -> bool {
    ('\u{10D800}'..='\u{10DFFF}').contains(&c)
}

/// The code point that a surrogate pair encodes.
pub fn join_surrogates(high: char, low: char) -> char {
    let mut decoded = char::decode_utf16([high as u16, low as u16]);
    decoded.next().unwrap().expect("not a surrogate pair")
}

/// The text's UTF-16 code units, as C# enumerates them.
pub fn chars(text: &str) -> impl DoubleEndedIterator<Item = char> + Clone + use<'_> {
    text.chars().flat_map(|c| {
        let (first, second) = match *c.encode_utf16(&mut [0; 2]) {
            [high, low] if !is_surrogate(c) => (to_char(high), Some(to_char(low))),
            _ => (c, None),
        };
        std::iter::once(first).chain(second)
    })
}

/// Appends a code unit, which may complete a surrogate pair.
pub fn push_char(text: &mut String, c: char) {
    if is_low_surrogate(c) && text.ends_with(is_high_surrogate) {
        let high = text.pop().unwrap();
        text.push(join_surrogates(high, c));
    } else {
        text.push(c);
    }
}

/// The text that these code units spell.
pub fn from_chars(units: impl IntoIterator<Item = char>) -> String {
    let mut text = String::new();
    for unit in units {
        push_char(&mut text, unit);
    }
    text
}

/// Orders by UTF-16 code units, where Rust orders by code points.
pub fn compare(a: &str, b: &str) -> Ordering {
    if a.is_ascii() || b.is_ascii() {
        return a.cmp(b);
    }
    chars(a).map(|c| c as u16).cmp(chars(b).map(|c| c as u16))
}

/// Pads on the left to `width`, or on the right if that is negative.
pub fn align(text: &str, width: i32) -> String {
    let columns = width.unsigned_abs() as usize;
    if width < 0 {
        text.pad_right(columns)
    } else {
        text.pad_left(columns)
    }
}

/// Lengths and positions in UTF-16 code units. A search that fails gives -1.
pub trait Utf16 {
    fn utf16_len(&self) -> usize;

    fn char_at(&self, index: usize) -> char;

    fn checked_char_at(&self, index: usize) -> Result<char, Exception>;

    fn substring(&self, start: usize, length: usize) -> String;

    fn substring_from(&self, start: usize) -> String;

    fn checked_substring(&self, start: usize, length: usize) -> Result<String, Exception>;

    fn checked_substring_from(&self, start: usize) -> Result<String, Exception>;

    /// A copy in which `value` takes the place of `count` code units.
    fn spliced(&self, start: usize, count: usize, value: &str) -> String;

    fn index_of_char(&self, value: char) -> i32;

    fn index_of_str(&self, value: &str) -> i32;

    fn index_of_str_from(&self, value: &str, start: usize) -> i32;

    fn index_of_any(&self, values: &[char], start: usize) -> i32;

    fn last_index_of_any(&self, values: &[char]) -> i32;

    fn last_index_of_char(&self, value: char) -> i32;

    fn last_index_of_str(&self, value: &str) -> i32;

    /// The text up to and including `last`, where a backward search starts.
    fn up_to(&self, last: i32) -> String;

    fn pad_left(&self, width: usize) -> String;

    fn pad_right(&self, width: usize) -> String;

    fn pad_left_with(&self, width: usize, padding: char) -> String;

    fn pad_right_with(&self, width: usize, padding: char) -> String;
}

impl Utf16 for str {
    fn utf16_len(&self) -> usize {
        if self.is_ascii() {
            self.len()
        } else {
            chars(self).count()
        }
    }

    fn char_at(&self, index: usize) -> char {
        match self.as_bytes().get(..=index) {
            Some(prefix) if prefix.is_ascii() => char::from(prefix[index]),
            _ => chars(self).nth(index).expect("index is outside the string"),
        }
    }

    fn checked_char_at(&self, index: usize) -> Result<char, Exception> {
        if index < self.utf16_len() {
            return Ok(self.char_at(index));
        }
        let message = "Index was outside the bounds of the array.";
        Err(Exception::new(&INDEX_OUT_OF_RANGE_EXCEPTION, message))
    }

    fn substring(&self, start: usize, length: usize) -> String {
        let end = start + length;
        match self.get(..end) {
            Some(prefix) if prefix.is_ascii() => prefix[start..].to_string(),
            _ => {
                let units: Vec<char> = chars(self).take(end).collect();
                from_chars(units[start..end].iter().copied())
            }
        }
    }

    fn substring_from(&self, start: usize) -> String {
        self.substring(start, self.utf16_len().saturating_sub(start))
    }

    fn checked_substring(&self, start: usize, length: usize) -> Result<String, Exception> {
        require_non_negative(start as i32, "startIndex")?;
        require_non_negative(length as i32, "length")?;
        let message = if start > self.utf16_len() {
            "startIndex cannot be larger than length of string. (Parameter 'startIndex')"
        } else if start + length > self.utf16_len() {
            "Index and length must refer to a location within the string. (Parameter 'length')"
        } else {
            return Ok(self.substring(start, length));
        };
        Err(Exception::new(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message))
    }

    fn checked_substring_from(&self, start: usize) -> Result<String, Exception> {
        self.checked_substring(start, self.utf16_len().saturating_sub(start))
    }

    fn spliced(&self, start: usize, count: usize, value: &str) -> String {
        let mut units: Vec<char> = chars(self).collect();
        units.splice(start..start + count, chars(value));
        from_chars(units)
    }

    fn index_of_char(&self, value: char) -> i32 {
        chars(self)
            .position(|c| c == value)
            .map_or(-1, |i| i as i32)
    }

    fn index_of_str(&self, value: &str) -> i32 {
        self.find(value)
            .map_or(-1, |i| self[..i].utf16_len() as i32)
    }

    fn index_of_str_from(&self, value: &str, start: usize) -> i32 {
        match self.substring_from(start).index_of_str(value) {
            -1 => -1,
            found => found + start as i32,
        }
    }

    fn index_of_any(&self, values: &[char], start: usize) -> i32 {
        assert!(start <= self.utf16_len(), "start is outside the string");
        let found = chars(self).skip(start).position(|c| values.contains(&c));
        found.map_or(-1, |i| (start + i) as i32)
    }

    fn last_index_of_any(&self, values: &[char]) -> i32 {
        let from_end = chars(self).rev().position(|c| values.contains(&c));
        from_end.map_or(-1, |i| (self.utf16_len() - 1 - i) as i32)
    }

    fn last_index_of_char(&self, value: char) -> i32 {
        self.last_index_of_any(&[value])
    }

    fn last_index_of_str(&self, value: &str) -> i32 {
        self.rfind(value)
            .map_or(-1, |i| self[..i].utf16_len() as i32)
    }

    fn up_to(&self, last: i32) -> String {
        self.substring(0, self.utf16_len().min((last + 1) as usize))
    }

    fn pad_left(&self, width: usize) -> String {
        self.pad_left_with(width, ' ')
    }

    fn pad_right(&self, width: usize) -> String {
        self.pad_right_with(width, ' ')
    }

    fn pad_left_with(&self, width: usize, padding: char) -> String {
        let missing = width.saturating_sub(self.utf16_len());
        padding.to_string().repeat(missing) + self
    }

    fn pad_right_with(&self, width: usize, padding: char) -> String {
        let missing = width.saturating_sub(self.utf16_len());
        self.to_string() + &padding.to_string().repeat(missing)
    }
}

fn require_non_negative(value: i32, name: &str) -> Result<(), Exception> {
    if value >= 0 {
        return Ok(());
    }
    let rule = format!("{name} ('{value}') must be a non-negative value.");
    let message = format!("{rule} (Parameter '{name}')\nActual value was {value}.");
    Err(Exception::new(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message))
}
