//! Regular expressions, with .NET's group numbers, positions and replacement syntax.

use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug)]
struct CompiledPattern {
    source: String,
    engine: fancy_regex::Regex,
    /// In .NET's order: each group's name, and the engine's groups that fill it.
    groups: Vec<(String, Vec<usize>)>,
    final_breaks: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Regex(Arc<CompiledPattern>);

impl Regex {
    pub fn new(pattern: &str) -> Self {
        Self::with_options(pattern, RegexOptions::NONE)
    }

    /// Compiles each pattern once, so that it is cheap to call in a loop.
    pub fn with_options(pattern: &str, options: RegexOptions) -> Self {
        type Cache = HashMap<(String, RegexOptions), Regex>;
        thread_local!(static CACHE: std::cell::RefCell<Cache> = Default::default());
        CACHE.with_borrow_mut(|cache| {
            if cache.len() > 256 {
                cache.clear();
            }
            let entry = cache.entry((pattern.to_string(), options));
            entry
                .or_insert_with(|| Self::compile(pattern, options))
                .clone()
        })
    }

    fn compile(source: &str, options: RegexOptions) -> Self {
        let (pattern, roles) = PatternRewriter::rewrite(source, options);
        let engine = fancy_regex::RegexBuilder::new(&pattern)
            .case_insensitive(options.includes(RegexOptions::IGNORE_CASE))
            .multi_line(options.includes(RegexOptions::MULTILINE))
            .dot_matches_new_line(options.includes(RegexOptions::SINGLELINE))
            .delegate_size_limit(1 << 28)
            .backtrack_limit(usize::MAX)
            .build()
            .unwrap_or_else(|error| panic!("cannot use the pattern {source:?}: {error}"));
        let slots = |wanted: &CaptureRole| {
            Vec::from_iter((1..=roles.len()).filter(|slot| roles[slot - 1] == *wanted))
        };
        // Named groups are numbered after all the others.
        let numbered = std::iter::once(0)
            .chain(slots(&CaptureRole::Numbered))
            .enumerate();
        let mut groups: Vec<_> = numbered
            .map(|(number, slot)| (number.to_string(), vec![slot]))
            .collect();
        for role in &roles {
            let CaptureRole::Named(name) = role else {
                continue;
            };
            if groups.iter().all(|group| group.0 != *name) {
                groups.push((name.clone(), slots(role)));
            }
        }
        let final_breaks = slots(&CaptureRole::FinalBreak);
        Self(Arc::new(CompiledPattern {
            source: source.to_string(),
            engine,
            groups,
            final_breaks,
        }))
    }

    pub fn group_names(&self) -> Vec<String> {
        self.0.groups.iter().map(|group| group.0.clone()).collect()
    }

    pub fn is_match(&self, input: &str) -> bool {
        self.0
            .engine
            .is_match(input)
            .expect("the search went too deep")
    }

    /// The first match, or one whose `success` is false.
    pub fn find(&self, input: &str) -> Match {
        self.search(&input.into(), 0, 0)
    }

    /// The first match from a position counted in UTF-16 code units.
    pub fn find_from(&self, input: &str, position: usize) -> Match {
        let skipped: Vec<_> = input.encode_utf16().take(position).collect();
        self.search(
            &input.into(),
            String::from_utf16_lossy(&skipped).len(),
            position,
        )
    }

    pub fn find_all(&self, input: &str) -> Vec<Match> {
        let matches =
            std::iter::successors(Some(self.find(input)), |found| Some(found.next_match()));
        matches
            .take_while(|found| found.groups[0].success)
            .collect()
    }

    pub fn replace(&self, input: &str, replacement: &str) -> String {
        self.replace_with(input, |found| found.expand(replacement))
    }

    pub fn replace_with(&self, input: &str, replacement: impl FnMut(&Match) -> String) -> String {
        self.replace_first(input, -1, replacement)
    }

    /// Replaces the first `count` matches, or all of them if it is -1.
    pub fn replace_first(
        &self,
        input: &str,
        count: i32,
        mut replacement: impl FnMut(&Match) -> String,
    ) -> String {
        let (mut result, mut copied) = (String::new(), 0);
        for found in self.find_all(input).iter().take(count as usize) {
            result += &input[copied..found.bytes.start];
            result += &replacement(found);
            copied = found.bytes.end;
        }
        result + &input[copied..]
    }

    /// The text between the matches, and what their groups captured.
    pub fn split(&self, input: &str) -> Vec<String> {
        let (mut parts, mut copied) = (Vec::new(), 0);
        for found in self.find_all(input) {
            parts.push(input[copied..found.bytes.start].to_string());
            parts.extend(
                found
                    .groups
                    .0
                    .into_iter()
                    .skip(1)
                    .filter(|group| group.success)
                    .map(|group| group.value),
            );
            copied = found.bytes.end;
        }
        parts.push(input[copied..].to_string());
        parts
    }

    /// Searches from the byte `start`, which is `position` in UTF-16 code units.
    fn search(&self, input: &Arc<str>, start: usize, position: usize) -> Match {
        let found = self.0.engine.captures_from_pos(&**input, start);
        let Some(captures) = found.expect("the search went too deep") else {
            return Match::default();
        };
        let final_break = self
            .0
            .final_breaks
            .iter()
            .find_map(|&slot| captures.get(slot));
        let limit = final_break.map_or(input.len(), |found| found.start());
        let span = |slot: usize| {
            captures
                .get(slot)
                .map(|found| found.start().min(limit)..found.end().min(limit))
        };
        let groups = self.0.groups.iter().map(|(name, slots)| {
            let found = slots.iter().rev().find_map(|&slot| span(slot));
            let group = found.map(|bytes| Group {
                success: true,
                name: String::new(),
                index: position + input[start..bytes.start].encode_utf16().count(),
                length: input[bytes.clone()].encode_utf16().count(),
                value: input[bytes].to_string(),
            });
            Group {
                name: name.clone(),
                ..group.unwrap_or_default()
            }
        });
        Match {
            groups: Groups(groups.collect()),
            bytes: span(0).unwrap_or_default(),
            input: input.clone(),
            regex: Some(self.clone()),
        }
    }
}

impl Text for Regex {
    fn text(&self) -> String {
        self.0.source.clone()
    }
}

/// What a group captured last. Positions count UTF-16 code units.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub success: bool,
    pub name: String,
    pub value: String,
    pub index: usize,
    pub length: usize,
}

impl Text for Group {
    fn text(&self) -> String {
        self.value.clone()
    }
}

/// A match's groups, by number or by name. One that does not exist is empty.
#[derive(Clone, Debug)]
pub struct Groups(pub Vec<Group>);

static NO_GROUP: Group = Group {
    success: false,
    name: String::new(),
    value: String::new(),
    index: 0,
    length: 0,
};

impl Groups {
    pub fn named(&self, name: &str) -> Option<&Group> {
        let by_number = || self.0.get(name.parse::<usize>().ok()?);
        self.0
            .iter()
            .find(|group| group.name == name)
            .or_else(by_number)
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self(vec![Group::default()])
    }
}

impl std::ops::Index<usize> for Groups {
    type Output = Group;

    fn index(&self, number: usize) -> &Group {
        self.0.get(number).unwrap_or(&NO_GROUP)
    }
}

impl std::ops::Index<&str> for Groups {
    type Output = Group;

    fn index(&self, name: &str) -> &Group {
        self.named(name).unwrap_or(&NO_GROUP)
    }
}

/// The result of a search. Group 0 is the whole match.
#[derive(Clone, Debug, Default)]
pub struct Match {
    pub groups: Groups,
    bytes: std::ops::Range<usize>,
    input: Arc<str>,
    regex: Option<Regex>,
}

impl Match {
    pub fn next_match(&self) -> Self {
        let Some(regex) = &self.regex else {
            return Self::default();
        };
        let (end, position) = (self.bytes.end, self.groups[0].index + self.groups[0].length);
        if !self.bytes.is_empty() {
            return regex.search(&self.input, end, position);
        }
        let skipped = self.input[end..].chars().next();
        skipped.map_or_else(Self::default, |c| {
            regex.search(&self.input, end + c.len_utf8(), position + c.len_utf16())
        })
    }

    /// Fills in `$1`, `${name}`, `$&` and the like. A `$` that names nothing stays as it is.
    pub fn expand(&self, replacement: &str) -> String {
        let (mut result, mut rest) = (String::new(), replacement);
        while let Some((before, after)) = rest.split_once('$') {
            let (value, length) = self.substitution(after).unwrap_or(("$", 0));
            result.extend([before, value]);
            rest = &after[length..];
        }
        result + rest
    }

    /// What the text after a `$` stands for, and how much of it says so.
    fn substitution(&self, text: &str) -> Option<(&str, usize)> {
        let group = |name: &str| Some(self.groups.named(name)?.value.as_str());
        Some(match text.chars().next()? {
            '$' => ("$", 1),
            '&' => (group("0")?, 1),
            '`' => (&self.input[..self.bytes.start], 1),
            '\'' => (&self.input[self.bytes.end..], 1),
            '+' => (&self.groups.0.last()?.value, 1),
            '_' => (&self.input, 1),
            '{' => {
                let end = text.find('}')?;
                (group(&text[1..end])?, end + 1)
            }
            _ => {
                let end = text.bytes().take_while(u8::is_ascii_digit).count();
                (group(&text[..end])?, end)
            }
        })
    }
}

impl Text for Match {
    fn text(&self) -> String {
        self.groups[0].value.clone()
    }
}
