//! Changes to immutable collections. Each takes a collection of its own, and gives it back changed.

pub fn with_item<C: Extend<T> + IntoIterator<Item = T>, T>(collection: C, item: T) -> C {
    with_items(collection, [item])
}

pub fn with_items<C: Extend<T> + IntoIterator<Item = T>, T>(
    mut collection: C,
    items: impl IntoIterator<Item = T>,
) -> C {
    collection.extend(items);
    collection
}

/// Adding an entry again is allowed. Panics if a key already has another value.
pub fn with_new_entries<M: MapInsert<K, V>, K, V: Clone + PartialEq>(
    mut map: M,
    entries: impl IntoIterator<Item = (K, V)>,
) -> M {
    for (key, value) in entries {
        match M::stored_value(&map, &key) {
            Some(stored) => assert!(stored == value, "duplicate key"),
            None => map.extend([(key, value)]),
        }
    }
    map
}

pub fn edited<C, R>(mut collection: C, edit: impl FnOnce(&mut C) -> R) -> C {
    edit(&mut collection);
    collection
}

pub fn with_replaced<T: PartialEq>(mut items: Vec<T>, old: &T, new: T) -> Vec<T> {
    let index = items.iter().position(|item| item == old);
    items[index.expect("the old value is not in the list")] = new;
    items
}
