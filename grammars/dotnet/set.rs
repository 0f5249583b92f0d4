//! A set that orders and compares its items as .NET's `HashSet` does.

use std::hash::Hash;

/// The keys of a `Dictionary`: an addition takes the place of the item that was removed last.
#[derive(Clone, Debug)]
pub struct Set<T>(Dictionary<T, ()>);

impl<T> Set<T> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self(Dictionary::with_capacity(capacity))
    }

    /// For items that are text.
    pub fn ignoring_case() -> Self {
        Self(Dictionary::ignoring_case())
    }

    /// For a set that is still empty.
    pub fn into_ignoring_case(self) -> Self {
        Self(self.0.into_ignoring_case())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> SetIter<'_, T> {
        self.into_iter()
    }
}

impl<T: Eq + Hash> Set<T> {
    pub fn from_ignoring_case(items: impl IntoIterator<Item = T>) -> Self {
        let mut set = Self::ignoring_case();
        set.extend(items);
        set
    }

    pub fn insert(&mut self, item: T) -> bool {
        self.0.insert(item, ()).is_none()
    }

    pub fn contains<Q: Eq + Hash + ?Sized>(&self, item: &Q) -> bool
    where
        T: std::borrow::Borrow<Q>,
    {
        self.0.contains_key(item)
    }

    pub fn get<Q: Eq + Hash + ?Sized>(&self, item: &Q) -> Option<&T>
    where
        T: std::borrow::Borrow<Q>,
    {
        self.0.slot_of(item).map(|slot| &self.0.in_slot(slot).0)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        for slot in 0..self.0.slots.len() {
            if matches!(&self.0.slots[slot], Some((item, ())) if !keep(item)) {
                self.0.free_slot(slot);
            }
        }
    }

    /// Items are compared in this set's way, as in `is_superset`.
    pub fn is_subset(&self, others: &Self) -> bool {
        self.slots_of(others).len() == self.len()
    }

    pub fn is_superset(&self, others: &Self) -> bool {
        others.iter().all(|item| self.contains(item))
    }

    fn slots_of(&self, others: &Self) -> std::collections::BTreeSet<usize> {
        let found = others.iter().filter_map(|item| self.0.slot_of(item));
        found.collect()
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Dictionary::default())
    }
}

/// Case is ignored if either set ignores it.
impl<T: Eq + Hash> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        let (judge, other) = if other.0.ignores_case {
            (other, self)
        } else {
            (self, other)
        };
        judge.is_subset(other) && judge.is_superset(other)
    }
}

impl<T: Eq + Hash> Extend<T> for Set<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.0.extend(items.into_iter().map(|item| (item, ())));
    }
}

impl<T: Eq + Hash> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().map(|item| (item, ())).collect())
    }
}

impl<T: Eq + Hash, const N: usize> From<[T; N]> for Set<T> {
    fn from(items: [T; N]) -> Self {
        Self::from_iter(items)
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = std::iter::Map<<Dictionary<T, ()> as IntoIterator>::IntoIter, fn((T, ())) -> T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter().map(|(item, ())| item)
    }
}

pub type SetIter<'a, T> = std::iter::Map<DictionaryIter<'a, T, ()>, fn((&'a T, &'a ())) -> &'a T>;

impl<'a, T> IntoIterator for &'a Set<T> {
    type Item = &'a T;
    type IntoIter = SetIter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().map(|(item, ())| item)
    }
}

impl<T, Q> RemoveKey<Q, bool> for Set<T>
where
    T: Eq + Hash + std::borrow::Borrow<Q>,
    Q: Eq + Hash + ?Sized,
{
    fn remove_key(&mut self, item: &Q) -> bool {
        self.0.remove_key(item).is_some()
    }
}

/// Each operation frees and fills slots in .NET's order.
impl<T: Eq + Hash> SetAlgebra<T> for Set<T> {
    fn keep_by_presence(set: &mut Self, others: &Self, present: bool) {
        let found = set.slots_of(others);
        if present && others.is_empty() && !set.is_empty() {
            set.clear();
        }
        for slot in 0..set.0.slots.len() {
            if found.contains(&slot) != present {
                set.0.free_slot(slot);
            }
        }
    }

    fn except_with(&mut self, others: impl IntoIterator<Item = T>) {
        for item in others {
            self.remove_key(&item);
        }
    }

    fn symmetric_except_with(&mut self, others: impl IntoIterator<Item = T>)
    where
        Self: Clone,
    {
        let others = Self::from_iter(others);
        let shared = self.slots_of(&others);
        self.extend(others);
        for slot in shared {
            self.0.free_slot(slot);
        }
    }

    fn symmetric_except_with_set(&mut self, others: impl IntoIterator<Item = T>)
    where
        Self: Clone,
    {
        if self.0.ignores_case {
            // The other set may hold two spellings of one item.
            return self.symmetric_except_with(others);
        }
        for item in others {
            if !self.remove_key(&item) {
                self.insert(item);
            }
        }
    }
}
