//! Queries with a comparer of the program's own. Of an `IEqualityComparer`, only `Equals` is used.

/// The first of each set of equal items, leaving out those that equal one `seen`.
pub fn unseen_by<T: Clone>(
    items: impl Iterator<Item = T>,
    seen: impl IntoIterator<Item = T>,
    mut equals: impl FnMut(&T, &T) -> bool,
) -> impl Iterator<Item = T> {
    let mut seen = Vec::from_iter(seen);
    items.filter(move |item| {
        let is_new = !seen.iter().any(|earlier| equals(earlier, item));
        seen.extend(is_new.then(|| item.clone()));
        is_new
    })
}

pub fn shared_by<T>(
    items: impl Iterator<Item = T>,
    others: impl IntoIterator<Item = T>,
    mut equals: impl FnMut(&T, &T) -> bool,
) -> impl Iterator<Item = T> {
    let mut others = Vec::from_iter(others);
    items.filter(move |item| {
        let before = others.len();
        others.retain(|other| !equals(other, item));
        others.len() < before
    })
}

pub fn alike_by<T>(
    mut first: impl Iterator<Item = T>,
    second: impl IntoIterator<Item = T>,
    mut equals: impl FnMut(&T, &T) -> bool,
) -> bool {
    let mut second = second.into_iter();
    first.all(|a| second.next().is_some_and(|b| equals(&a, &b))) && second.next().is_none()
}

pub fn groups_by<K, T>(
    pairs: impl Iterator<Item = (K, T)>,
    mut equals: impl FnMut(&K, &K) -> bool,
) -> std::vec::IntoIter<Grouping<K, T>> {
    let mut groups = Vec::<Grouping<K, T>>::new();
    for (key, item) in pairs {
        match groups.iter_mut().find(|group| equals(&group.key, &key)) {
            Some(group) => group.items.push(item),
            None => groups.push(Grouping {
                key,
                items: vec![item],
            }),
        }
    }
    groups.into_iter()
}

/// `BinarySearch`, where `order` compares an item with the one that is sought.
pub fn search_by<T>(items: &[T], mut order: impl FnMut(&T) -> std::cmp::Ordering) -> i32 {
    let (mut low, mut high) = (0, items.len() as i32 - 1);
    while low <= high {
        let middle = low + (high - low) / 2;
        match order(&items[middle as usize]) {
            std::cmp::Ordering::Equal => return middle,
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Greater => high = middle - 1,
        }
    }
    !low
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StringComparison {
    #[default]
    CurrentCulture,
    CurrentCultureIgnoreCase,
    InvariantCulture,
    InvariantCultureIgnoreCase,
    Ordinal,
    OrdinalIgnoreCase,
}

impl StringComparison {
    pub fn ignores_case(self) -> bool {
        self as u8 % 2 == 1
    }
}

impl Text for StringComparison {
    fn text(&self) -> String {
        format!("{self:?}")
    }
}
