//! A map that orders and compares its keys as .NET's `Dictionary` does.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

/// Entries lie in slots, in whose order they are enumerated. An addition takes the slot that was freed last.
#[derive(Clone, Debug)]
pub struct Dictionary<K, V> {
    slots: Vec<Option<(K, V)>>,
    freed: Vec<usize>,
    slots_by_hash: HashMap<u64, Vec<usize>>,
    ignores_case: bool,
}

/// A key's text in upper case. It is read through `Hash`, so that one map suits `String`, `&str` and `Option` keys.
#[derive(Default, PartialEq)]
struct UpperKey(String);

impl UpperKey {
    fn of_key(key: &(impl Hash + ?Sized)) -> Self {
        let mut upper = Self::default();
        key.hash(&mut upper);
        upper
    }
}

impl Hasher for UpperKey {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += &String::from_utf8_lossy(bytes).to_upper();
    }

    fn finish(&self) -> u64 {
        key_hash(&self.0)
    }
}

fn key_hash(key: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish()
}

impl<K, V> Dictionary<K, V> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            slots: Vec::with_capacity(capacity),
            ..Self::default()
        }
    }

    /// For keys that are text.
    pub fn ignoring_case() -> Self {
        Self::default().into_ignoring_case()
    }

    /// For a map that is still empty.
    pub fn into_ignoring_case(mut self) -> Self {
        self.ignores_case = true;
        self
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.freed.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.freed.clear();
        self.slots_by_hash.clear();
    }

    pub fn iter(&self) -> DictionaryIter<'_, K, V> {
        self.into_iter()
    }

    pub fn iter_mut(&mut self) -> DictionaryIterMut<'_, K, V> {
        self.into_iter()
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    fn in_slot(&self, slot: usize) -> &(K, V) {
        self.slots[slot].as_ref().expect("the slot is free")
    }

    fn value_in_slot(&mut self, slot: usize) -> &mut V {
        &mut self.slots[slot].as_mut().expect("the slot is free").1
    }
}

impl<K: Eq + Hash, V> Dictionary<K, V> {
    /// Panics on a duplicate key.
    pub fn from_ignoring_case(pairs: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut map = Self::ignoring_case();
        for (key, value) in pairs {
            assert!(map.insert(key, value).is_none(), "duplicate key");
        }
        map
    }

    pub fn contains_key<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> bool
    where
        K: std::borrow::Borrow<Q>,
    {
        self.slot_of(key).is_some()
    }

    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: std::borrow::Borrow<Q>,
    {
        self.slot_of(key).map(|slot| &self.in_slot(slot).1)
    }

    pub fn get_mut<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: std::borrow::Borrow<Q>,
    {
        self.slot_of(key).map(|slot| self.value_in_slot(slot))
    }

    /// A key that is already there keeps its slot and its spelling.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        if let Some(old) = self.get_mut(&key) {
            return Some(std::mem::replace(old, value));
        }
        self.fill_slot(key, value);
        None
    }

    pub fn entry(&mut self, key: K) -> DictionaryEntry<'_, K, V> {
        DictionaryEntry { map: self, key }
    }

    fn hash_of_key(&self, key: &(impl Hash + ?Sized)) -> u64 {
        if self.ignores_case {
            UpperKey::of_key(key).finish()
        } else {
            key_hash(key)
        }
    }

    fn slot_of<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: std::borrow::Borrow<Q>,
    {
        let candidates = self.slots_by_hash.get(&self.hash_of_key(key))?;
        candidates.iter().copied().find(|&slot| {
            let stored: &Q = std::borrow::Borrow::borrow(&self.in_slot(slot).0);
            stored == key
                || (self.ignores_case && UpperKey::of_key(stored) == UpperKey::of_key(key))
        })
    }

    fn fill_slot(&mut self, key: K, value: V) -> usize {
        let slot = self.freed.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        let hash = self.hash_of_key(&key);
        self.slots_by_hash.entry(hash).or_default().push(slot);
        self.slots[slot] = Some((key, value));
        slot
    }

    fn free_slot(&mut self, slot: usize) -> Option<V> {
        let (key, value) = self.slots[slot].take()?;
        let hash = self.hash_of_key(&key);
        let mut others = self.slots_by_hash.remove(&hash)?;
        others.retain(|&other| other != slot);
        if !others.is_empty() {
            self.slots_by_hash.insert(hash, others);
        }
        self.freed.push(slot);
        Some(value)
    }
}

/// A key that may be missing from its map.
pub struct DictionaryEntry<'a, K, V> {
    map: &'a mut Dictionary<K, V>,
    key: K,
}

impl<'a, K: Eq + Hash, V> DictionaryEntry<'a, K, V> {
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
        let slot = self.map.slot_of(&self.key).unwrap_or_else(|| {
            let value = make(&self.key);
            self.map.fill_slot(self.key, value)
        });
        self.map.value_in_slot(slot)
    }
}

impl<K, V> Default for Dictionary<K, V> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            freed: Vec::new(),
            slots_by_hash: HashMap::new(),
            ignores_case: false,
        }
    }
}

impl<K: Eq + Hash + std::borrow::Borrow<Q>, V, Q: Eq + Hash + ?Sized> std::ops::Index<&Q>
    for Dictionary<K, V>
{
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("key not found")
    }
}

impl<K: Eq + Hash, V> Extend<(K, V)> for Dictionary<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        for (key, value) in pairs {
            self.insert(key, value);
        }
    }
}

impl<K: Eq + Hash, V> FromIterator<(K, V)> for Dictionary<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut map = Self::default();
        map.extend(pairs);
        map
    }
}

impl<K: Eq + Hash, V, const N: usize> From<[(K, V); N]> for Dictionary<K, V> {
    fn from(pairs: [(K, V); N]) -> Self {
        Self::from_iter(pairs)
    }
}

impl<K, V> IntoIterator for Dictionary<K, V> {
    type Item = (K, V);
    type IntoIter = std::iter::Flatten<std::vec::IntoIter<Option<(K, V)>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.slots.into_iter().flatten()
    }
}

pub type DictionaryIter<'a, K, V> = std::iter::Map<
    std::iter::Flatten<std::slice::Iter<'a, Option<(K, V)>>>,
    fn(&'a (K, V)) -> (&'a K, &'a V),
>;

impl<'a, K, V> IntoIterator for &'a Dictionary<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = DictionaryIter<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.slots.iter().flatten().map(|(key, value)| (key, value))
    }
}

pub type DictionaryIterMut<'a, K, V> = std::iter::Map<
    std::iter::Flatten<std::slice::IterMut<'a, Option<(K, V)>>>,
    fn(&'a mut (K, V)) -> (&'a K, &'a mut V),
>;

impl<'a, K, V> IntoIterator for &'a mut Dictionary<K, V> {
    type Item = (&'a K, &'a mut V);
    type IntoIter = DictionaryIterMut<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        let pairs = self.slots.iter_mut().flatten();
        pairs.map(|(key, value)| (&*key, value))
    }
}

impl<K: Eq + Hash, V> MapInsert<K, V> for Dictionary<K, V> {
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

impl<K, V, Q> RemoveKey<Q, Option<V>> for Dictionary<K, V>
where
    K: Eq + Hash + std::borrow::Borrow<Q>,
    Q: Eq + Hash + ?Sized,
{
    fn remove_key(&mut self, key: &Q) -> Option<V> {
        self.free_slot(self.slot_of(key)?)
    }
}
