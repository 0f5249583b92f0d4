//! Searching, copying and ordering arrays, spans and lists.

/// .NET's default order, in which NaN comes before every number.
pub fn order<T: PartialOrd>(a: &T, b: &T) -> std::cmp::Ordering {
    let is_number = |x: &T| x.partial_cmp(x).is_some();
    a.partial_cmp(b)
        .unwrap_or_else(|| is_number(a).cmp(&is_number(b)))
}

/// Copies `source` over the start of `destination`.
pub fn copy_to<T: Clone>(source: &[T], destination: &mut [T]) {
    destination[..source.len()].clone_from_slice(source);
}

/// Copies the first `length` cells of a rectangular array, row by row.
pub fn copy_cells<T: Clone>(source: &[Vec<T>], destination: &mut [Vec<T>], length: usize) {
    let mut cells = source
        .iter()
        .flatten()
        .zip(destination.iter_mut().flatten());
    for _ in 0..length {
        let (from, to) = cells.next().expect("array is not long enough");
        to.clone_from(from);
    }
}

/// The index of the first `item`, or -1.
pub fn position_of<T: PartialEq<Q>, Q: ?Sized>(items: &[T], item: &Q) -> i32 {
    items
        .iter()
        .position(|x| x == item)
        .map_or(-1, |i| i as i32)
}

/// The index of the first `item` at or after `start`, or -1.
pub fn position_from<T: PartialEq<Q>, Q: ?Sized>(items: &[T], item: &Q, start: usize) -> i32 {
    let found = items[start..].iter().position(|x| x == item);
    found.map_or(-1, |i| (start + i) as i32)
}

/// The index of the last `item`, or -1.
pub fn last_position_of<T: PartialEq<Q>, Q: ?Sized>(items: &[T], item: &Q) -> i32 {
    items
        .iter()
        .rposition(|x| x == item)
        .map_or(-1, |i| i as i32)
}

/// The index at which `part` first occurs, or -1.
pub fn position_of_slice<T: PartialEq>(items: &[T], part: &[T]) -> i32 {
    let found = (0..=items.len()).find(|&i| items[i..].starts_with(part));
    found.map_or(-1, |i| i as i32)
}

/// The index of `item`, or the complement of the index where it belongs.
pub fn binary_search<T: std::borrow::Borrow<Q>, Q: PartialOrd + ?Sized>(
    items: &[T],
    item: &Q,
) -> i32 {
    binary_search_from(items, 0, item)
}

/// Probes as .NET does, so that it finds the same one of several equal items.
pub fn binary_search_from<T: std::borrow::Borrow<Q>, Q: PartialOrd + ?Sized>(
    items: &[T],
    start: usize,
    item: &Q,
) -> i32 {
    let (mut low, mut end) = (start, items.len());
    while low < end {
        let middle = low + (end - 1 - low) / 2;
        match order(&items[middle].borrow(), &item) {
            std::cmp::Ordering::Equal => return middle as i32,
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Greater => end = middle,
        }
    }
    !(low as i32)
}

/// Sorts `keys`, and moves each of `items` along with its key.
pub fn sort_with_keys<K: PartialOrd + Clone, V: Clone>(keys: &mut [K], items: &mut [V]) {
    let mut pairs: Vec<_> = keys
        .iter()
        .cloned()
        .zip(items[..keys.len()].to_vec())
        .collect();
    pairs.sort_by(|a, b| order(&a.0, &b.0));
    for (i, pair) in pairs.into_iter().enumerate() {
        (keys[i], items[i]) = pair;
    }
}

/// Removes the first `item`, and tells whether there was one.
pub fn remove_item<T: PartialEq<Q>, Q: ?Sized>(items: &mut Vec<T>, item: &Q) -> bool {
    let found = items.iter().position(|x| x == item);
    found.map(|i| items.remove(i)).is_some()
}

/// A copy without the first `item`.
pub fn without_item<T: PartialEq<Q> + Clone, Q: ?Sized>(items: &[T], item: &Q) -> Vec<T> {
    let mut rest = items.to_vec();
    remove_item(&mut rest, item);
    rest
}

pub fn insert_range<T>(items: &mut Vec<T>, index: usize, added: impl IntoIterator<Item = T>) {
    items.splice(index..index, added);
}

pub fn list_index_error() -> Exception {
    Exception::new(
        &ARGUMENT_OUT_OF_RANGE_EXCEPTION,
        "Index was out of range. Must be non-negative and less than the size of the collection. (Parameter 'index')",
    )
}

pub fn try_insert_at<T>(items: &mut Vec<T>, index: usize, item: T) -> Result<(), Exception> {
    if index > items.len() {
        let message = "Index must be within the bounds of the List. (Parameter 'index')";
        return Err(Exception::new(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message));
    }
    items.insert(index, item);
    Ok(())
}

pub fn try_remove_at<T>(items: &mut Vec<T>, index: usize) -> Result<(), Exception> {
    items.get(index).ok_or_else(list_index_error)?;
    items.remove(index);
    Ok(())
}

/// Stands for `ArrayPool<T>.Shared`. It keeps no arrays: each one is new.
#[derive(Clone, Copy, Debug)]
pub struct ArrayPool;

impl ArrayPool {
    /// As long as .NET's: a power of two, from 16.
    pub fn rent<T: Clone + Default>(self, minimum: usize) -> Vec<T> {
        let length = minimum.next_power_of_two().max(16);
        vec![T::default(); if minimum == 0 { 0 } else { length }]
    }

    pub fn take_back<T>(self, _array: &[T], _clear: bool) {}
}

/// The part between the items at its ends that are to be trimmed.
pub fn trimmed_span<T>(items: &[T], is_trimmed: impl Fn(&T) -> bool) -> &[T] {
    span_trimmed_at_end(span_trimmed_at_start(items, &is_trimmed), &is_trimmed)
}

pub fn span_trimmed_at_start<T>(items: &[T], is_trimmed: impl Fn(&T) -> bool) -> &[T] {
    &items[items.iter().take_while(|x| is_trimmed(x)).count()..]
}

pub fn span_trimmed_at_end<T>(items: &[T], is_trimmed: impl Fn(&T) -> bool) -> &[T] {
    &items[..items.len() - items.iter().rev().take_while(|x| is_trimmed(x)).count()]
}

pub fn last_position_of_slice<T: PartialEq>(items: &[T], part: &[T]) -> i32 {
    let found = (0..=items.len()).rfind(|&start| items[start..].starts_with(part));
    found.map_or(-1, |start| start as i32)
}

/// How often `part` occurs, without overlapping.
pub fn count_slices<T: PartialEq>(mut items: &[T], part: &[T]) -> usize {
    let mut count = 0;
    while let (false, start @ 0..) = (part.is_empty(), position_of_slice(items, part)) {
        items = &items[start as usize + part.len()..];
        count += 1;
    }
    count
}

pub fn replace_items<T: PartialEq + Clone>(items: &mut [T], old: T, new: T) {
    for item in items.iter_mut().filter(|item| **item == old) {
        *item = new.clone();
    }
}

/// The difference of the first items that differ, or else of the lengths.
pub fn compare_units<T: Copy + PartialEq + Into<u32>>(a: &[T], b: &[T]) -> i32 {
    match a.iter().zip(b).find(|(x, y)| x != y) {
        Some((&x, &y)) => i32::from(x.into() as u16) - i32::from(y.into() as u16),
        None => a.len() as i32 - b.len() as i32,
    }
}

/// Copies to the start of `destination` if there is room, and gives the count.
pub fn write_into<T>(items: impl IntoIterator<Item = T>, destination: &mut [T]) -> Option<usize> {
    let mut items = Vec::from_iter(items);
    destination
        .get_mut(..items.len())?
        .swap_with_slice(&mut items);
    Some(items.len())
}
