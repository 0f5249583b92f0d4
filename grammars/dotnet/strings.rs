//! Casing, splitting, joining and editing text.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

/// .NET changes case one character for one, so `ß` stays as it is.
pub trait Casing: ToOwned {
    fn to_upper(&self) -> Self::Owned;

    fn to_lower(&self) -> Self::Owned;
}

impl Casing for char {
    fn to_upper(&self) -> char {
        let mut upper = self.to_uppercase();
        match *self {
            'ı' | 'ſ' => *self,
            'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => to_char(*self as u16 + 8),
            'ᾳ' | 'ῃ' | 'ῳ' => to_char(*self as u16 + 9),
            _ if upper.len() == 1 => upper.next().unwrap(),
            _ => *self,
        }
    }

    fn to_lower(&self) -> char {
        let mut lower = self.to_lowercase();
        if lower.len() == 1 {
            lower.next().unwrap()
        } else {
            *self
        }
    }
}

impl Casing for str {
    fn to_upper(&self) -> String {
        self.chars().map(|c| c.to_upper()).collect()
    }

    fn to_lower(&self) -> String {
        self.chars().map(|c| c.to_lower()).collect()
    }
}

pub fn equals_ignoring_case(a: &str, b: &str) -> bool {
    a.chars()
        .map(|c| c.to_upper())
        .eq(b.chars().map(|c| c.to_upper()))
}

pub fn compare_cased(a: &str, b: &str, ignore_case: bool) -> Ordering {
    if ignore_case {
        compare(&a.to_upper(), &b.to_upper())
    } else {
        compare(a, b)
    }
}

/// Compares at most `length` code units, from a position in each text.
pub fn compare_parts(a: &str, a_start: usize, b: &str, b_start: usize, length: usize) -> Ordering {
    let part = |text, start| chars(text).skip(start).take(length).map(|c| c as u16);
    part(a, a_start).cmp(part(b, b_start))
}

pub fn replace_ignoring_case(text: &str, old: &str, new: &str) -> String {
    assert!(!old.is_empty(), "the text to replace is empty");
    let mut rest = text.chars();
    let mut parts = Vec::new();
    for part in text.to_upper().split(&old.to_upper()) {
        parts.push(rest.by_ref().take(part.chars().count()).collect::<String>());
        rest.nth(old.chars().count() - 1);
    }
    parts.join(new)
}

/// The value of a decimal digit of any script.
pub fn digit_value(c: char) -> Option<u32> {
    const ZEROS: [u32; 36] = [
        0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6, 0x0C66, 0x0CE6,
        0x0D66, 0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090, 0x17E0, 0x1810, 0x1946, 0x19D0,
        0x1A80, 0x1A90, 0x1B50, 0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0,
        0xAA50, 0xABF0, 0xFF10,
    ];
    if c.is_ascii() {
        return c.to_digit(10);
    }
    let mut offsets = ZEROS.iter().map(|&zero| (c as u32).wrapping_sub(zero));
    offsets.find(|&offset| offset < 10)
}

/// Whether this is a decimal digit of any script.
pub fn is_digit(c: char) -> bool {
    digit_value(c).is_some()
}

/// The first letter of the character's Unicode category, such as `P` for punctuation.
pub fn unicode_class(c: char) -> char {
    let category = unicode_general_category::get_general_category(c);
    category.abbreviation().chars().next().unwrap()
}

/// An empty set of characters means white space.
fn is_among(c: char, set: &[char]) -> bool {
    set.contains(&c) || set.is_empty() && c.is_whitespace()
}

/// Splitting and trimming, with .NET's rules for empty separators.
pub trait Separate {
    fn split_any(&self, separators: &[char]) -> impl Iterator<Item = &str>;

    fn splitn_any(&self, count: usize, separators: &[char]) -> impl Iterator<Item = &str>;

    fn split_str(&self, separator: &str) -> impl Iterator<Item = &str>;

    fn splitn_str(&self, count: usize, separator: &str) -> impl Iterator<Item = &str>;

    fn split_strs(&self, separators: &[String]) -> impl Iterator<Item = &str>;

    /// At most `count` parts, none of them empty.
    fn splitn_non_empty(&self, count: usize, separators: &[char]) -> impl Iterator<Item = &str>;

    fn trim_any(&self, set: &[char]) -> &str;

    fn trim_start_any(&self, set: &[char]) -> &str;

    fn trim_end_any(&self, set: &[char]) -> &str;
}

impl Separate for str {
    fn split_any(&self, separators: &[char]) -> impl Iterator<Item = &str> {
        self.split(|c| is_among(c, separators))
    }

    fn splitn_any(&self, count: usize, separators: &[char]) -> impl Iterator<Item = &str> {
        self.splitn(count, |c| is_among(c, separators))
    }

    fn split_str(&self, separator: &str) -> impl Iterator<Item = &str> {
        self.splitn_str(usize::MAX, separator)
    }

    fn splitn_str(&self, count: usize, separator: &str) -> impl Iterator<Item = &str> {
        let limit = if separator.is_empty() {
            count.min(1)
        } else {
            count
        };
        self.splitn(limit, separator)
    }

    fn split_strs(&self, separators: &[String]) -> impl Iterator<Item = &str> {
        if separators.is_empty() {
            return self
                .split(char::is_whitespace)
                .collect::<Vec<_>>()
                .into_iter();
        }
        let mut parts = Vec::new();
        let mut start = 0;
        for (i, _) in self.char_indices() {
            let is_here = |s: &&String| i >= start && !s.is_empty() && self[i..].starts_with(*s);
            if let Some(separator) = separators.iter().find(is_here) {
                parts.push(&self[start..i]);
                start = i + separator.len();
            }
        }
        parts.push(&self[start..]);
        parts.into_iter()
    }

    fn splitn_non_empty(&self, count: usize, separators: &[char]) -> impl Iterator<Item = &str> {
        let mut rest = self;
        let parts = (1..=count).map(move |number| {
            if count > 1 {
                rest = rest.trim_start_any(separators);
            }
            let end = rest.find(|c| number < count && is_among(c, separators));
            let part;
            (part, rest) = rest.split_at(end.unwrap_or(rest.len()));
            part
        });
        parts.take_while(|part| !part.is_empty())
    }

    fn trim_any(&self, set: &[char]) -> &str {
        self.trim_matches(|c| is_among(c, set))
    }

    fn trim_start_any(&self, set: &[char]) -> &str {
        self.trim_start_matches(|c| is_among(c, set))
    }

    fn trim_end_any(&self, set: &[char]) -> &str {
        self.trim_end_matches(|c| is_among(c, set))
    }
}

pub fn replace_line_endings(text: &str, ending: &str) -> String {
    const ENDINGS: [char; 6] = ['\r', '\n', '\u{C}', '\u{85}', '\u{2028}', '\u{2029}'];
    text.replace("\r\n", "\n").replace(ENDINGS, ending)
}

/// The values as .NET prints them, with the separator between.
pub fn join(separator: &str, values: impl IntoIterator<Item = impl Text>) -> String {
    let mut joined = String::new();
    for (i, value) in values.into_iter().enumerate() {
        if i > 0 {
            joined.push_str(separator);
        }
        joined.push_str(&value.text());
    }
    joined
}

/// What `StringBuilder` has beyond `String`. Positions are in UTF-16 code units.
pub trait StringBuilder {
    fn push_line(&mut self, line: &str);

    fn splice_text(&mut self, start: usize, count: usize, value: &str);

    fn checked_insert_text(&mut self, index: usize, value: &str) -> Result<(), Exception>;

    fn checked_remove_text(&mut self, start: usize, count: usize) -> Result<(), Exception>;

    fn set_char_at(&mut self, index: usize, value: char);

    /// Cuts the text, or pads it with NULs.
    fn set_utf16_len(&mut self, length: usize);

    fn replace_text(&mut self, old: &str, new: &str);
}

fn require_within_text(text: &str, end: usize, parameter: &str) -> Result<(), Exception> {
    if end <= text.utf16_len() {
        return Ok(());
    }
    let message = "Index was out of range. Must be non-negative and less than or equal to the size of the collection.";
    Err(Exception::new(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message)
        .with_parameter(Some(parameter.to_string())))
}

impl StringBuilder for String {
    fn push_line(&mut self, line: &str) {
        self.push_str(line);
        self.push('\n');
    }

    fn splice_text(&mut self, start: usize, count: usize, value: &str) {
        if self.is_ascii() {
            self.replace_range(start..start + count, value);
        } else {
            *self = self.spliced(start, count, value);
        }
    }

    fn checked_insert_text(&mut self, index: usize, value: &str) -> Result<(), Exception> {
        require_within_text(self, index, "index")?;
        self.splice_text(index, 0, value);
        Ok(())
    }

    fn checked_remove_text(&mut self, start: usize, count: usize) -> Result<(), Exception> {
        require_non_negative(count as i32, "length")?;
        require_non_negative(start as i32, "startIndex")?;
        require_within_text(self, start + count, "length")?;
        self.splice_text(start, count, "");
        Ok(())
    }

    fn set_char_at(&mut self, index: usize, value: char) {
        self.splice_text(index, 1, value.encode_utf8(&mut [0; 4]));
    }

    fn set_utf16_len(&mut self, length: usize) {
        *self = self.pad_right_with(length, '\0').substring(0, length);
    }

    fn replace_text(&mut self, old: &str, new: &str) {
        assert!(!old.is_empty(), "the text to replace is empty");
        *self = self.replace(old, new);
    }
}

/// A hash code. As in .NET, only its being equal for equal values can be relied on.
pub fn hash_of<T: Hash + ?Sized>(value: &T) -> i32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as i32
}

/// `GetHashCode`: .NET's own number for an integer, and for a type that overrides it.
pub fn hash_code_of<T: Hash + ?Sized>(value: &T) -> i32 {
    let mut parts = HashedParts(Vec::new());
    value.hash(&mut parts);
    match parts.0[..] {
        [Some(code)] => code,
        _ => hash_of(value),
    }
}

/// The hash code of each integer that is written to it.
struct HashedParts(Vec<Option<i32>>);

impl Hasher for HashedParts {
    fn finish(&self) -> u64 {
        0
    }

    fn write(&mut self, _: &[u8]) {
        self.0.push(None);
    }

    fn write_u8(&mut self, value: u8) {
        self.0.push(Some(value.into()));
    }

    fn write_i8(&mut self, value: i8) {
        self.0.push(Some(value.into()));
    }

    fn write_u16(&mut self, value: u16) {
        self.0.push(Some(value.into()));
    }

    fn write_i16(&mut self, value: i16) {
        self.0.push(Some(value.into()));
    }

    fn write_u32(&mut self, value: u32) {
        self.0.push(Some(value as i32));
    }

    fn write_u64(&mut self, value: u64) {
        self.0.push(Some((value ^ (value >> 32)) as i32));
    }
}

/// Gives each word a capital, and leaves a word that has no lower-case letter as it is.
pub fn title_case(text: &str) -> String {
    let is_letter = |c| unicode_class(c) == 'L';
    let ends_word = |c: char| c.is_control() || matches!(unicode_class(c), 'Z' | 'P' | 'S');
    let mut result = String::new();
    let mut rest = text;
    while let Some((start, first)) = rest.char_indices().find(|&(_, c)| is_letter(c)) {
        result += &rest[..start];
        result.push(first.to_upper());
        rest = &rest[start + first.len_utf8()..];
        let end = rest.find(|c| c != '\'' && ends_word(c));
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        // What follows an apostrophe is lowered even in an acronym.
        let (stem, suffix) = word.split_at(word.find('\'').unwrap_or(word.len()));
        if first.is_lowercase() || stem.contains(char::is_lowercase) {
            result += &stem.to_lower();
        } else {
            result += stem;
        }
        result += &suffix.to_lower();
        rest = after;
    }
    result + rest
}
