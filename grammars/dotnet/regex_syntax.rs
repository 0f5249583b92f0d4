//! Rewrites .NET's regular expressions for the `fancy-regex` crate.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegexOptions(u8);

impl RegexOptions {
    pub const NONE: Self = Self(0);
    pub const IGNORE_CASE: Self = Self(1);
    pub const MULTILINE: Self = Self(2);
    pub const EXPLICIT_CAPTURE: Self = Self(4);
    pub const SINGLELINE: Self = Self(16);
    pub const IGNORE_PATTERN_WHITESPACE: Self = Self(32);

    fn includes(self, option: Self) -> bool {
        self.0 & option.0 != 0
    }
}

impl std::ops::BitOr for RegexOptions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What one of the rewritten pattern's capturing groups is for.
#[derive(Debug, PartialEq)]
enum CaptureRole {
    Numbered,
    Named(String),
    /// The final line break, before which `$` also matches. It is cut from the match.
    FinalBreak,
}

struct PatternRewriter<'a> {
    rest: &'a str,
    options: RegexOptions,
    /// The options to return to as each open group closes.
    outer_options: Vec<RegexOptions>,
    pattern: String,
    roles: Vec<CaptureRole>,
}

impl<'a> PatternRewriter<'a> {
    /// The `fancy-regex` crate's pattern, and the role of each of its groups.
    fn rewrite(source: &'a str, options: RegexOptions) -> (String, Vec<CaptureRole>) {
        let mut this = Self {
            rest: source,
            options,
            outer_options: Vec::new(),
            pattern: String::new(),
            roles: Vec::new(),
        };
        while let Some(c) = this.next_char() {
            let is_spaced = this
                .options
                .includes(RegexOptions::IGNORE_PATTERN_WHITESPACE);
            match c {
                '\\' if this.eat("Z") => this.end_anchor(),
                '\\' if this.eat("k<") => {
                    let name = this.take_until('>');
                    this.backreference(name);
                }
                '\\' if this.rest.starts_with(|c| matches!(c, '1'..='9')) => {
                    let digits = this.rest.bytes().take_while(u8::is_ascii_digit).count();
                    let (number, rest) = this.rest.split_at(digits);
                    this.rest = rest;
                    this.backreference(number);
                }
                '\\' => this.escape_sequence(),
                '$' if !this.options.includes(RegexOptions::MULTILINE) => this.end_anchor(),
                '[' => this.character_class(),
                '(' => this.open_group(),
                ')' => {
                    this.options = this.outer_options.pop().unwrap_or(options);
                    this.pattern.push(')');
                }
                '{' if !this.at_quantifier() => this.pattern.push_str(r"\{"),
                '#' if is_spaced => _ = this.take_until('\n'),
                _ if is_spaced && c.is_whitespace() => {}
                _ => this.pattern.push(c),
            }
        }
        (this.pattern, this.roles)
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_until(&mut self, end: char) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn at_quantifier(&self) -> bool {
        let after_bounds = self
            .rest
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        self.rest.starts_with(|c: char| c.is_ascii_digit()) && after_bounds.starts_with('}')
    }

    fn end_anchor(&mut self) {
        self.pattern.push_str(r"(?:(\n)?\z)");
        self.roles.push(CaptureRole::FinalBreak);
    }

    /// Refers to an earlier group by its slot. Named groups are numbered after all the others.
    fn backreference(&mut self, name: &str) {
        let mut slots = Vec::from_iter(self.roles.iter().zip(1..));
        slots.retain(|(role, _)| **role != CaptureRole::FinalBreak);
        slots.sort_by_key(|(role, _)| **role != CaptureRole::Numbered);
        let named = CaptureRole::Named(name.to_string());
        let found = match name.parse::<usize>() {
            Ok(number) => slots.get(number.wrapping_sub(1)),
            Err(_) => slots.iter().rfind(|(role, _)| **role == named),
        };
        let (_, slot) =
            found.unwrap_or_else(|| panic!("the group {name} must come before its use"));
        self.pattern += &format!(r"(?:\{slot})");
    }

    fn escape_sequence(&mut self) {
        let rewritten = match self.next_char() {
            Some('e') => r"\x1B".to_string(),
            Some('0') if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => {
                r"\x00".to_string()
            }
            Some(c @ ('p' | 'P')) => format!(r"\{c}{}}}", self.take_until('}')),
            Some(c) if c.is_ascii_alphanumeric() => format!(r"\{c}"),
            Some(c) => pattern_literal(c),
            None => r"\".to_string(),
        };
        self.pattern.push_str(&rewritten);
    }

    fn character_class(&mut self) {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.pattern.push_str(opening);
        let start = self.pattern.len();
        let (mut can_start_range, mut in_range) = (false, false);
        while let Some(c) = self.next_char() {
            let is_first = self.pattern.len() == start;
            let is_set = c == '\\'
                && self
                    .rest
                    .starts_with(['d', 'D', 's', 'S', 'w', 'W', 'p', 'P']);
            let is_range = c == '-' && can_start_range && !self.rest.starts_with(']');
            match c {
                ']' if !is_first => return self.pattern.push(']'),
                '-' if !is_first && self.eat("[") => {
                    self.pattern.push_str("--");
                    self.character_class();
                }
                '-' if is_range => self.pattern.push('-'),
                '\\' if self.eat("b") => self.pattern.push_str(r"\x08"),
                '\\' => {
                    let digits = if self.rest.starts_with('u') {
                        4
                    } else {
                        2 * usize::from(self.rest.starts_with('x'))
                    };
                    self.escape_sequence();
                    let code: String = (0..digits).filter_map(|_| self.next_char()).collect();
                    self.pattern.push_str(&code);
                }
                _ => self.pattern.push_str(&pattern_literal(c)),
            }
            (can_start_range, in_range) = (!is_set && !is_range && !in_range, is_range);
        }
    }

    fn open_group(&mut self) {
        if self.eat("?#") {
            self.take_until(')');
            return;
        }
        assert!(
            !self.rest.starts_with("?("),
            "conditionals are not supported"
        );
        self.outer_options.push(self.options);
        let is_lookbehind = self.rest.starts_with("?<=") || self.rest.starts_with("?<!");
        let role = if !is_lookbehind && self.eat("?<") {
            let name = self.take_until('>');
            assert!(!name.contains('-'), "balancing groups are not supported");
            CaptureRole::Named(name.to_string())
        } else if self.eat("?'") {
            CaptureRole::Named(self.take_until('\'').to_string())
        } else if self.eat("?") {
            return self.inline_options();
        } else if self.options.includes(RegexOptions::EXPLICIT_CAPTURE) {
            return self.pattern.push_str("(?:");
        } else {
            CaptureRole::Numbered
        };
        self.roles.push(role);
        self.pattern.push('(');
    }

    /// Reads the letters of `(?imnsx-imnsx)` or `(?imnsx-imnsx:`, and spells out those that the crate shares.
    fn inline_options(&mut self) {
        let length = self.rest.find(|c| !"imnsx-".contains(c)).unwrap_or(0);
        let (letters, rest) = self.rest.split_at(length);
        self.rest = rest;
        let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
        let bits = |letters: &str| {
            letters
                .chars()
                .filter_map(|c| "imn.sx".find(c))
                .fold(0, |bits, i| bits | (1 << i))
        };
        self.options.0 = (self.options.0 | bits(on)) & !bits(off);
        let shared = letters.replace(['n', 'x'], "");
        let shared = shared.trim_end_matches('-');
        if self.eat(")") {
            self.outer_options.pop();
            if !shared.is_empty() {
                self.pattern.push_str(&format!("(?{shared})"));
            }
        } else {
            self.pattern.push_str(&format!("(?{shared}"));
        }
    }
}

/// Stands for the character, inside a class or out of one.
fn pattern_literal(c: char) -> String {
    if c.is_ascii_punctuation() {
        format!(r"\x{:02X}", u32::from(c))
    } else {
        c.to_string()
    }
}

/// `Regex.Escape`, which escapes fewer characters than the crate's.
pub fn escape_regex(text: &str) -> String {
    let escape = |c: char| match c {
        '\t' | '\n' | '\r' => c.escape_default().to_string(),
        '\x0C' => r"\f".to_string(),
        _ if r"\*+?|{[()^$.# ".contains(c) => format!(r"\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
