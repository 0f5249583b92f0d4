//! C#'s `Index` and `Range`, where they are kept as values.

/// A position, counted from the start or from the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub value: i32,
    pub is_from_end: bool,
}

impl Position {
    pub fn new(value: i32, is_from_end: bool) -> Self {
        assert!(value >= 0, "a position cannot be negative");
        Self { value, is_from_end }
    }

    pub fn offset_in(self, length: i32) -> i32 {
        if self.is_from_end {
            length - self.value
        } else {
            self.value
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PositionRange {
    pub start: Position,
    pub end: Position,
}

impl PositionRange {
    pub fn new(start: Position, end: Position) -> Self {
        Self { start, end }
    }

    /// The part of `items` that the range covers, which unlike a slice may reach past either end.
    pub fn taken_from<T>(self, items: impl Iterator<Item = T>) -> std::vec::IntoIter<T> {
        let clamped = |position: Position, length| position.offset_in(length).max(0) as usize;
        let mut items: Vec<_> = if self.start.is_from_end || self.end.is_from_end {
            items.collect()
        } else {
            items.take(self.end.value as usize).collect()
        };
        let length = items.len() as i32;
        items.truncate(clamped(self.end, length));
        items.drain(..clamped(self.start, length).min(items.len()));
        items.into_iter()
    }

    pub fn offset_and_length_in(self, length: i32) -> (i32, i32) {
        let (start, end) = (self.start.offset_in(length), self.end.offset_in(length));
        assert!(0 <= start && start <= end && end <= length, "out of range");
        (start, end - start)
    }
}

/// Where the parts between the separators are.
pub fn split_ranges<T>(items: &[T], is_separator: impl Fn(&T) -> bool) -> Vec<PositionRange> {
    let mut next = 0;
    Vec::from_iter(items.split(is_separator).map(|part| {
        let (start, end) = (next, next + part.len() as i32);
        next = end + 1;
        PositionRange::new(Position::new(start, false), Position::new(end, false))
    }))
}
