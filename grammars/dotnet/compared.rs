//! Maps and sets with a comparer of the program's own. Of an `IEqualityComparer`, only `Equals` is used.

use std::cmp::Ordering;
use std::rc::Rc;

pub type KeyOrder<K> = dyn Fn(&K, &K) -> Ordering;

/// Its pairs are in the comparer's order if it is `SORTED`, and otherwise in slots, as those of .NET's `Dictionary` are.
#[derive(Clone)]
pub struct ComparedMap<K, V, const SORTED: bool> {
    pairs: Vec<(K, V)>,
    slots: Vec<usize>,
    freed: Vec<usize>,
    compare: Rc<KeyOrder<K>>,
}

pub type KeyedMap<K, V> = ComparedMap<K, V, false>;
pub type SortedMap<K, V> = ComparedMap<K, V, true>;

impl<K, V> ComparedMap<K, V, false> {
    pub fn equated_by(equals: impl Fn(&K, &K) -> bool + 'static) -> Self {
        Self::sharing_comparer(Rc::new(move |a, b| equals(a, b).cmp(&true)))
    }
}

impl<K, V> ComparedMap<K, V, true> {
    pub fn ordered_by(compare: impl Fn(&K, &K) -> Ordering + 'static) -> Self {
        Self::sharing_comparer(Rc::new(compare))
    }
}

impl<K: PartialEq, V> Default for ComparedMap<K, V, false> {
    fn default() -> Self {
        Self::equated_by(|a, b| a == b || (a.ne(a) && b.ne(b)))
    }
}

impl<K: PartialOrd, V> Default for ComparedMap<K, V, true> {
    fn default() -> Self {
        // NaN comes first.
        Self::ordered_by(|a, b| a.partial_cmp(b).unwrap_or_else(|| a.eq(a).cmp(&b.eq(b))))
    }
}

impl<K, V, const SORTED: bool> ComparedMap<K, V, SORTED> {
    pub fn new() -> Self
    where
        Self: Default,
    {
        Self::default()
    }

    pub fn with_capacity(_capacity: usize) -> Self
    where
        Self: Default,
    {
        Self::default()
    }

    fn sharing_comparer(compare: Rc<KeyOrder<K>>) -> Self {
        Self {
            pairs: Vec::new(),
            slots: Vec::new(),
            freed: Vec::new(),
            compare,
        }
    }

    /// Panics on a duplicate key.
    pub fn with_pairs(mut self, pairs: impl IntoIterator<Item = (K, V)>) -> Self {
        for (key, value) in pairs {
            assert!(self.insert(key, value).is_none(), "duplicate key");
        }
        self
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn clear(&mut self) {
        self.pairs.clear();
        self.slots.clear();
        self.freed.clear();
    }

    pub fn iter(&self) -> ComparedPairs<'_, K, V> {
        self.into_iter()
    }

    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (&K, &mut V)> {
        self.pairs.iter_mut().map(|(key, value)| (&*key, value))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.pairs.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.pairs.iter().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut V> {
        self.pairs.iter_mut().map(|(_, value)| value)
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.key_position(key).is_ok()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.pairs[self.key_position(key).ok()?].1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let at = self.key_position(key).ok()?;
        Some(&mut self.pairs[at].1)
    }

    /// A key that is already there stays.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.key_position(&key) {
            Ok(at) => Some(std::mem::replace(&mut self.pairs[at].1, value)),
            Err(at) => {
                self.add_pair_at(at, key, value);
                None
            }
        }
    }

    pub fn entry(&mut self, key: K) -> ComparedEntry<'_, K, V, SORTED> {
        ComparedEntry { map: self, key }
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let at = self.key_position(key).ok()?;
        Some(self.take_pair_at(at))
    }

    pub fn remove_key(&mut self, key: &K) -> Option<V> {
        self.remove(key)
    }

    /// Where the key is, or else where it would go.
    pub fn key_position(&self, key: &K) -> Result<usize, usize> {
        let compare = |(stored, _): &(K, V)| (self.compare)(stored, key);
        if SORTED {
            return self.pairs.binary_search_by(compare);
        }
        let slot = self.freed.last().copied().unwrap_or(self.len());
        let found = self.pairs.iter().position(|pair| compare(pair).is_eq());
        found.ok_or_else(|| self.slots.partition_point(|&taken| taken < slot))
    }

    fn add_pair_at(&mut self, at: usize, key: K, value: V) {
        let slot = self.freed.pop().unwrap_or(self.len());
        self.slots.insert(at, slot);
        self.pairs.insert(at, (key, value));
    }

    fn take_pair_at(&mut self, at: usize) -> V {
        self.freed.push(self.slots.remove(at));
        self.pairs.remove(at).1
    }
}

/// A key that may be missing from its map.
pub struct ComparedEntry<'a, K, V, const SORTED: bool> {
    map: &'a mut ComparedMap<K, V, SORTED>,
    key: K,
}

impl<'a, K, V, const SORTED: bool> ComparedEntry<'a, K, V, SORTED> {
    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with_key(|_| value)
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with_key(|_| V::default())
    }

    pub fn or_insert_with_key(self, make: impl FnOnce(&K) -> V) -> &'a mut V {
        let at = self.map.key_position(&self.key).unwrap_or_else(|at| {
            let value = make(&self.key);
            self.map.add_pair_at(at, self.key, value);
            at
        });
        &mut self.map.pairs[at].1
    }
}

impl<K, V, const SORTED: bool> std::ops::Index<&K> for ComparedMap<K, V, SORTED> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("key not found")
    }
}

impl<K, V, const SORTED: bool> Extend<(K, V)> for ComparedMap<K, V, SORTED> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        for (key, value) in pairs {
            self.insert(key, value);
        }
    }
}

impl<K, V, const SORTED: bool> FromIterator<(K, V)> for ComparedMap<K, V, SORTED>
where
    Self: Default,
{
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self::default().with_pairs(pairs)
    }
}

impl<K, V, const SORTED: bool, const N: usize> From<[(K, V); N]> for ComparedMap<K, V, SORTED>
where
    Self: Default,
{
    fn from(pairs: [(K, V); N]) -> Self {
        Self::from_iter(pairs)
    }
}

impl<K, V, const SORTED: bool> IntoIterator for ComparedMap<K, V, SORTED> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.pairs.into_iter()
    }
}

pub type ComparedPairs<'a, K, V> =
    std::iter::Map<std::slice::Iter<'a, (K, V)>, fn(&'a (K, V)) -> (&'a K, &'a V)>;

impl<'a, K, V, const SORTED: bool> IntoIterator for &'a ComparedMap<K, V, SORTED> {
    type Item = (&'a K, &'a V);
    type IntoIter = ComparedPairs<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.pairs.iter().map(|(key, value)| (key, value))
    }
}

impl<K, V, const SORTED: bool> MapInsert<K, V> for ComparedMap<K, V, SORTED> {
    fn stored_value(map: &Self, key: &K) -> Option<V>
    where
        V: Clone,
    {
        map.get(key).cloned()
    }

    fn holds_key(map: &Self, key: &K) -> bool {
        map.contains_key(key)
    }
}

/// The keys of a `ComparedMap`.
#[derive(Clone)]
pub struct ComparedSet<T, const SORTED: bool>(ComparedMap<T, (), SORTED>);

pub type KeyedSet<T> = ComparedSet<T, false>;
pub type SortedSet<T> = ComparedSet<T, true>;

impl<T> ComparedSet<T, false> {
    pub fn equated_by(equals: impl Fn(&T, &T) -> bool + 'static) -> Self {
        Self(ComparedMap::equated_by(equals))
    }
}

impl<T> ComparedSet<T, true> {
    pub fn ordered_by(compare: impl Fn(&T, &T) -> Ordering + 'static) -> Self {
        Self(ComparedMap::ordered_by(compare))
    }

    pub fn first(&self) -> Option<&T> {
        self.iter().next()
    }

    pub fn last(&self) -> Option<&T> {
        self.iter().next_back()
    }

    pub fn items_between(&self, low: &T, high: &T) -> Self
    where
        T: Clone,
    {
        let compare = &self.0.compare;
        let mut view = self.clone();
        view.retain(|item| compare(low, item).is_le() && compare(item, high).is_le());
        view
    }
}

impl<T, const SORTED: bool> ComparedSet<T, SORTED> {
    pub fn new() -> Self
    where
        Self: Default,
    {
        Self::default()
    }

    pub fn with_capacity(_capacity: usize) -> Self
    where
        Self: Default,
    {
        Self::default()
    }

    pub fn with_items(mut self, items: impl IntoIterator<Item = T>) -> Self {
        self.extend(items);
        self
    }

    /// Another set with this one's comparer.
    pub fn alike_set(&self, items: impl IntoIterator<Item = T>) -> Self {
        Self(ComparedMap::sharing_comparer(self.0.compare.clone())).with_items(items)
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

    pub fn iter(&self) -> ComparedItems<'_, T> {
        self.into_iter()
    }

    pub fn insert(&mut self, item: T) -> bool {
        self.0.insert(item, ()).is_none()
    }

    pub fn contains(&self, item: &T) -> bool {
        self.0.contains_key(item)
    }

    pub fn get(&self, item: &T) -> Option<&T> {
        Some(&self.0.pairs[self.0.key_position(item).ok()?].0)
    }

    pub fn remove(&mut self, item: &T) -> bool {
        self.0.remove(item).is_some()
    }

    pub fn remove_key(&mut self, item: &T) -> bool {
        self.remove(item)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut at = 0;
        while at < self.len() {
            if keep(&self.0.pairs[at].0) {
                at += 1;
            } else {
                self.0.take_pair_at(at);
            }
        }
    }

    pub fn is_subset(&self, others: &Self) -> bool {
        others.is_superset(self)
    }

    pub fn is_superset(&self, others: &Self) -> bool {
        others.iter().all(|item| self.contains(item))
    }

    pub fn intersect_with(&mut self, others: impl IntoIterator<Item = T>) {
        let others = self.alike_set(others);
        self.retain(|item| others.contains(item));
    }

    pub fn except_with(&mut self, others: impl IntoIterator<Item = T>) {
        for item in others {
            self.remove(&item);
        }
    }

    pub fn symmetric_except_with(&mut self, others: impl IntoIterator<Item = T>) {
        let others = self.alike_set(others).into_iter();
        let (shared, new): (Vec<_>, Vec<_>) = others.partition(|item| self.contains(item));
        self.extend(new);
        self.except_with(shared);
    }
}

impl<T, const SORTED: bool> Default for ComparedSet<T, SORTED>
where
    ComparedMap<T, (), SORTED>: Default,
{
    fn default() -> Self {
        Self(ComparedMap::default())
    }
}

impl<T, const SORTED: bool> Extend<T> for ComparedSet<T, SORTED> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.0.extend(items.into_iter().map(|item| (item, ())));
    }
}

impl<T, const SORTED: bool> FromIterator<T> for ComparedSet<T, SORTED>
where
    Self: Default,
{
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::default().with_items(items)
    }
}

impl<T, const SORTED: bool, const N: usize> From<[T; N]> for ComparedSet<T, SORTED>
where
    Self: Default,
{
    fn from(items: [T; N]) -> Self {
        Self::from_iter(items)
    }
}

impl<T, const SORTED: bool> IntoIterator for ComparedSet<T, SORTED> {
    type Item = T;
    type IntoIter = std::iter::Map<std::vec::IntoIter<(T, ())>, fn((T, ())) -> T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter().map(|(item, ())| item)
    }
}

pub type ComparedItems<'a, T> =
    std::iter::Map<std::slice::Iter<'a, (T, ())>, fn(&'a (T, ())) -> &'a T>;

impl<'a, T, const SORTED: bool> IntoIterator for &'a ComparedSet<T, SORTED> {
    type Item = &'a T;
    type IntoIter = ComparedItems<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.pairs.iter().map(|(item, ())| item)
    }
}
