//! Dictionary and set operations that read the same whichever Rust collection is behind them.

pub fn key_not_found(key: &(impl Text + ?Sized)) -> Exception {
    let message = format!(
        "The given key '{}' was not present in the dictionary.",
        key.text()
    );
    Exception::new(&KEY_NOT_FOUND_EXCEPTION, message)
}

/// Ways of adding to a map that do not overwrite silently.
pub trait MapInsert<K, V>: Extend<(K, V)> {
    fn stored_value(map: &Self, key: &K) -> Option<V>
    where
        V: Clone;

    fn holds_key(map: &Self, key: &K) -> bool;

    /// Tells whether the key was new.
    fn insert_if_absent(&mut self, key: K, value: V) -> bool {
        let is_new = !Self::holds_key(self, &key);
        if is_new {
            self.extend([(key, value)]);
        }
        is_new
    }

    /// Panics if the key is already there.
    fn insert_new(&mut self, key: K, value: V) {
        assert!(self.insert_if_absent(key, value), "duplicate key");
    }

    fn try_insert_new(&mut self, key: K, value: V) -> Result<(), Exception>
    where
        K: Text,
    {
        self.try_insert_described(key, value, |key, _| key.text())
    }

    /// `describe` gives the end of the error's message, which .NET words differently for each kind of map.
    fn try_insert_described(
        &mut self,
        key: K,
        value: V,
        describe: impl FnOnce(&K, &V) -> String,
    ) -> Result<(), Exception> {
        if Self::holds_key(self, &key) {
            let entry = describe(&key, &value);
            let message = format!("An item with the same key has already been added. Key: {entry}");
            return Err(Exception::new(&ARGUMENT_EXCEPTION, message));
        }
        self.extend([(key, value)]);
        Ok(())
    }

    /// Stores and returns `value`, or what `update` makes of the value that is there.
    fn insert_or_update(&mut self, key: K, value: V, update: impl FnOnce(&K, &V) -> V) -> V
    where
        V: Clone,
    {
        let value = Self::stored_value(self, &key).map_or(value, |old| update(&key, &old));
        self.extend([(key, value.clone())]);
        value
    }
}

impl<K: Eq + std::hash::Hash, V> MapInsert<K, V> for std::collections::HashMap<K, V> {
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

impl<K: Eq + std::hash::Hash, V> MapInsert<K, V> for indexmap::IndexMap<K, V> {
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

impl<K: Ord, V> MapInsert<K, V> for std::collections::BTreeMap<K, V> {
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

/// Removal that keeps the order of what is left.
pub trait RemoveKey<Q: ?Sized, R> {
    fn remove_key(&mut self, key: &Q) -> R;
}

impl<K, V, Q> RemoveKey<Q, Option<V>> for std::collections::HashMap<K, V>
where
    K: Eq + std::hash::Hash + std::borrow::Borrow<Q>,
    Q: Eq + std::hash::Hash + ?Sized,
{
    fn remove_key(&mut self, key: &Q) -> Option<V> {
        self.remove(key)
    }
}

impl<K, V, Q> RemoveKey<Q, Option<V>> for indexmap::IndexMap<K, V>
where
    K: Eq + std::hash::Hash + std::borrow::Borrow<Q>,
    Q: Eq + std::hash::Hash + ?Sized,
{
    fn remove_key(&mut self, key: &Q) -> Option<V> {
        self.shift_remove(key)
    }
}

impl<K, Q> RemoveKey<Q, bool> for std::collections::HashSet<K>
where
    K: Eq + std::hash::Hash + std::borrow::Borrow<Q>,
    Q: Eq + std::hash::Hash + ?Sized,
{
    fn remove_key(&mut self, key: &Q) -> bool {
        self.remove(key)
    }
}

impl<K, Q> RemoveKey<Q, bool> for indexmap::IndexSet<K>
where
    K: Eq + std::hash::Hash + std::borrow::Borrow<Q>,
    Q: Eq + std::hash::Hash + ?Sized,
{
    fn remove_key(&mut self, key: &Q) -> bool {
        self.shift_remove(key)
    }
}

/// Set algebra in place, with any sequence as the other operand.
pub trait SetAlgebra<T>: FromIterator<T> + IntoIterator<Item = T> + Extend<T> {
    /// Keeps the items whose presence in `others` is `present`.
    fn keep_by_presence(set: &mut Self, others: &Self, present: bool);

    fn intersect_with(&mut self, others: impl IntoIterator<Item = T>) {
        Self::keep_by_presence(self, &Self::from_iter(others), true);
    }

    fn except_with(&mut self, others: impl IntoIterator<Item = T>) {
        Self::keep_by_presence(self, &Self::from_iter(others), false);
    }

    fn symmetric_except_with(&mut self, others: impl IntoIterator<Item = T>)
    where
        Self: Clone,
    {
        let others = Self::from_iter(others);
        let mut added = others.clone();
        Self::keep_by_presence(&mut added, self, false);
        Self::keep_by_presence(self, &others, false);
        self.extend(added);
    }

    /// .NET goes through another set in a way of its own, which shows only in the order of the result.
    fn symmetric_except_with_set(&mut self, others: impl IntoIterator<Item = T>)
    where
        Self: Clone,
    {
        self.symmetric_except_with(others);
    }
}

impl<T: Eq + std::hash::Hash> SetAlgebra<T> for std::collections::HashSet<T> {
    fn keep_by_presence(set: &mut Self, others: &Self, present: bool) {
        set.retain(|item| others.contains(item) == present);
    }
}

impl<T: Eq + std::hash::Hash> SetAlgebra<T> for indexmap::IndexSet<T> {
    fn keep_by_presence(set: &mut Self, others: &Self, present: bool) {
        set.retain(|item| others.contains(item) == present);
    }
}

impl<T: Ord> SetAlgebra<T> for std::collections::BTreeSet<T> {
    fn keep_by_presence(set: &mut Self, others: &Self, present: bool) {
        set.retain(|item| others.contains(item) == present);
    }
}
