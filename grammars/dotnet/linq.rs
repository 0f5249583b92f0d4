//! The LINQ operators that `Iterator` lacks.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::collections::HashSet;
use std::hash::Hash;

/// LINQ's operators. Those that need all their input, such as sorting and grouping, read it at once.
pub trait Linq: Iterator + Sized {
    fn distinct(self) -> std::iter::Filter<Self, impl FnMut(&Self::Item) -> bool + Clone>
    where
        Self::Item: Eq + Hash + Clone,
    {
        let mut seen = HashSet::new();
        self.filter(move |item| seen.insert(item.clone()))
    }

    /// `distinct` for items that cannot be hashed, such as floats.
    fn distinct_unhashed(self) -> std::iter::Filter<Self, impl FnMut(&Self::Item) -> bool + Clone>
    where
        Self::Item: PartialEq + Clone,
    {
        let mut seen = Vec::new();
        self.filter(move |item| {
            let is_new = !seen.contains(item);
            seen.extend(is_new.then(|| item.clone()));
            is_new
        })
    }

    fn distinct_by<K: Eq + Hash>(
        self,
        key: impl FnMut(&Self::Item) -> K,
    ) -> impl Iterator<Item = Self::Item> {
        self.except_by([], key)
    }

    /// The distinct items that are not among `others`.
    fn except(
        self,
        others: impl IntoIterator<Item = Self::Item>,
    ) -> std::iter::Filter<Self, impl FnMut(&Self::Item) -> bool + Clone>
    where
        Self::Item: Eq + Hash + Clone,
    {
        let mut seen: HashSet<_> = others.into_iter().collect();
        self.filter(move |item| seen.insert(item.clone()))
    }

    fn except_by<K: Eq + Hash>(
        self,
        keys: impl IntoIterator<Item = K>,
        mut key: impl FnMut(&Self::Item) -> K,
    ) -> impl Iterator<Item = Self::Item> {
        let mut seen: HashSet<_> = keys.into_iter().collect();
        self.filter(move |item| seen.insert(key(item)))
    }

    /// The distinct items that are also among `others`.
    fn intersect(
        self,
        others: impl IntoIterator<Item = Self::Item>,
    ) -> std::iter::Filter<Self, impl FnMut(&Self::Item) -> bool + Clone>
    where
        Self::Item: Eq + Hash + Clone,
    {
        let mut wanted: HashSet<_> = others.into_iter().collect();
        self.filter(move |item| wanted.remove(item))
    }

    fn intersect_by<K: Eq + Hash>(
        self,
        keys: impl IntoIterator<Item = K>,
        mut key: impl FnMut(&Self::Item) -> K,
    ) -> impl Iterator<Item = Self::Item> {
        let mut wanted: HashSet<_> = keys.into_iter().collect();
        self.filter(move |item| wanted.remove(&key(item)))
    }

    fn reversed(self) -> std::iter::Rev<std::vec::IntoIter<Self::Item>> {
        Vec::from_iter(self).into_iter().rev()
    }

    fn take_last(self, count: i32) -> std::vec::IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.drain(..items.len().saturating_sub(count.max(0) as usize));
        items.into_iter()
    }

    fn skip_last(self, count: i32) -> impl Iterator<Item = Self::Item> {
        let mut held = std::collections::VecDeque::new();
        self.filter_map(move |item| {
            held.push_back(item);
            if held.len() as i32 > count {
                held.pop_front()
            } else {
                None
            }
        })
    }

    fn default_if_empty(mut self, default: Self::Item) -> impl Iterator<Item = Self::Item> {
        let mut default = Some(default);
        std::iter::from_fn(move || self.next().or(default.take()))
    }

    fn chunked(self, size: usize) -> impl Iterator<Item = Vec<Self::Item>> {
        assert!(size > 0, "a chunk's size must be positive");
        let mut items = self.fuse();
        std::iter::from_fn(move || {
            Some(Vec::from_iter(items.by_ref().take(size))).filter(|chunk| !chunk.is_empty())
        })
    }

    /// Combines each item with each of its `children`.
    fn select_many<C, R>(
        self,
        mut children: impl FnMut(&Self::Item) -> Vec<C>,
        mut combine: impl FnMut(&Self::Item, C) -> R,
    ) -> impl Iterator<Item = R> {
        self.flat_map(move |item| {
            Vec::from_iter(
                children(&item)
                    .into_iter()
                    .map(|child| combine(&item, child)),
            )
        })
    }

    fn keyed_by<K>(
        self,
        mut key: impl FnMut(&Self::Item) -> K,
    ) -> impl Iterator<Item = (K, Self::Item)> {
        self.map(move |item| (key(&item), item))
    }

    fn pairs_by<K, V>(
        self,
        mut key: impl FnMut(&Self::Item) -> K,
        mut value: impl FnMut(Self::Item) -> V,
    ) -> impl Iterator<Item = (K, V)> {
        self.map(move |item| (key(&item), value(item)))
    }

    /// Collects pairs into a map, and panics on a duplicate key.
    fn collect_map<K, V, M: MapInsert<K, V> + Default>(self) -> M
    where
        Self: Iterator<Item = (K, V)>,
    {
        let mut map = M::default();
        self.for_each(|(key, value)| map.insert_new(key, value));
        map
    }

    /// `describe` gives the end of the error's message for a duplicate key.
    fn try_collect_map<K, V, M: MapInsert<K, V> + Default>(
        self,
        describe: impl Fn(&K) -> String,
    ) -> Result<M, Exception>
    where
        Self: Iterator<Item = (K, V)>,
    {
        let mut map = M::default();
        for (key, value) in self {
            if M::holds_key(&map, &key) {
                let ending = describe(&key);
                let message = format!("An item with the same key has already been added.{ending}");
                return Err(Exception::new(&ARGUMENT_EXCEPTION, message));
            }
            map.extend([(key, value)]);
        }
        Ok(map)
    }

    fn order_by<K: PartialOrd>(self, key: impl FnMut(&Self::Item) -> K) -> Ordered<Self::Item> {
        self.order_by_with(key, order)
    }

    fn order_by_descending<K: PartialOrd>(
        self,
        key: impl FnMut(&Self::Item) -> K,
    ) -> Ordered<Self::Item> {
        self.order_by_with(key, |a, b| order(b, a))
    }

    fn order_by_with<K>(
        self,
        key: impl FnMut(&Self::Item) -> K,
        compare: impl FnMut(&K, &K) -> Ordering,
    ) -> Ordered<Self::Item> {
        Ordered(Vec::from_iter(self.map(|item| (0, item))).into_iter()).then_by_with(key, compare)
    }

    /// Groups in the order in which their keys are first seen.
    fn group_by<K: Eq + Hash + Clone>(
        self,
        key: impl FnMut(&Self::Item) -> K,
    ) -> std::vec::IntoIter<Grouping<K, Self::Item>> {
        Lookup::from_iter(self.keyed_by(key)).groups.into_iter()
    }

    /// Groups the values of pairs by their keys.
    fn grouped<K: Eq + Hash + Clone, V>(self) -> std::vec::IntoIter<Grouping<K, V>>
    where
        Self: Iterator<Item = (K, V)>,
    {
        Lookup::from_iter(self).groups.into_iter()
    }

    /// Each group has the spelling of its key that was seen first.
    fn grouped_ignoring_case<K: Eq + Hash, V>(self) -> std::vec::IntoIter<Grouping<K, V>>
    where
        Self: Iterator<Item = (K, V)>,
    {
        let mut groups = Dictionary::<K, Vec<V>>::ignoring_case();
        self.for_each(|(key, item)| groups.entry(key).or_default().push(item));
        let groups = groups.into_iter();
        Vec::from_iter(groups.map(|(key, items)| Grouping { key, items })).into_iter()
    }

    /// Each distinct item, with how often it occurs.
    fn tally(self) -> std::vec::IntoIter<(Self::Item, i32)>
    where
        Self::Item: Eq + Hash + Clone,
    {
        self.aggregate_by(Clone::clone, 0, |count, _| count + 1)
    }

    fn aggregate_by<K: Eq + Hash + Clone, A: Clone>(
        self,
        key: impl FnMut(&Self::Item) -> K,
        seed: A,
        mut step: impl FnMut(A, Self::Item) -> A,
    ) -> std::vec::IntoIter<(K, A)> {
        let totals = self.group_by(key).map(|group| {
            (
                group.key,
                group.items.into_iter().fold(seed.clone(), &mut step),
            )
        });
        Vec::from_iter(totals).into_iter()
    }

    fn inner_join<U, K: Eq + Hash + Clone, R>(
        self,
        inner: impl Iterator<Item = U>,
        mut outer_key: impl FnMut(&Self::Item) -> K,
        inner_key: impl FnMut(&U) -> K,
        mut combine: impl FnMut(&Self::Item, &U) -> R,
    ) -> impl Iterator<Item = R> {
        let lookup = Lookup::from_iter(inner.keyed_by(inner_key));
        self.flat_map(move |item| {
            let matches = lookup.get(&outer_key(&item));
            Vec::from_iter(matches.iter().map(|other| combine(&item, other)))
        })
    }

    fn group_join<U: Clone, K: Eq + Hash + Clone, R>(
        self,
        inner: impl Iterator<Item = U>,
        mut outer_key: impl FnMut(&Self::Item) -> K,
        inner_key: impl FnMut(&U) -> K,
        mut combine: impl FnMut(Self::Item, Vec<U>) -> R,
    ) -> impl Iterator<Item = R> {
        let lookup = Lookup::from_iter(inner.keyed_by(inner_key));
        self.map(move |item| {
            let matches = lookup.get(&outer_key(&item)).to_vec();
            combine(item, matches)
        })
    }

    /// The only item. `what` names it in the error.
    fn single(self, what: &str) -> Result<Self::Item, Exception> {
        let plural = if what == "element" { "s" } else { "" };
        self.at_most_one(what)?.ok_or_else(|| {
            Exception::new(
                &INVALID_OPERATION_EXCEPTION,
                format!("Sequence contains no {what}{plural}"),
            )
        })
    }

    fn at_most_one(mut self, what: &str) -> Result<Option<Self::Item>, Exception> {
        let first = self.next();
        if first.is_some() && self.next().is_some() {
            let message = format!("Sequence contains more than one {what}");
            return Err(Exception::new(&INVALID_OPERATION_EXCEPTION, message));
        }
        Ok(first)
    }

    /// The first of the least items.
    fn minimum(self) -> Option<Self::Item>
    where
        Self::Item: PartialOrd,
    {
        self.min_by(order)
    }

    /// The first of the greatest items, where `max` gives the last.
    fn maximum(self) -> Option<Self::Item>
    where
        Self::Item: PartialOrd,
    {
        self.min_by(|a, b| order(b, a))
    }

    fn minimum_by<K: PartialOrd>(self, key: impl FnMut(&Self::Item) -> K) -> Option<Self::Item> {
        self.keyed_by(key)
            .min_by(|a, b| order(&a.0, &b.0))
            .map(|(_, item)| item)
    }

    /// The first item with the greatest key, where `max_by_key` gives the last.
    fn maximum_by<K: PartialOrd>(self, key: impl FnMut(&Self::Item) -> K) -> Option<Self::Item> {
        self.keyed_by(key)
            .min_by(|a, b| order(&b.0, &a.0))
            .map(|(_, item)| item)
    }

    /// Adds up from 0, where `sum` starts from -0.
    fn float_sum(self) -> f64
    where
        Self::Item: Into<f64>,
    {
        self.fold(0.0, |sum, item| sum + item.into())
    }

    fn checked_sum<N: Copy + Default>(mut self, add: fn(N, N) -> Option<N>) -> Result<N, Exception>
    where
        Self::Item: std::borrow::Borrow<N>,
    {
        self.try_fold(N::default(), |sum, item| {
            add(sum, *std::borrow::Borrow::borrow(&item)).ok_or_else(overflow)
        })
    }

    fn average(self) -> Option<f64>
    where
        Self::Item: Into<f64>,
    {
        let (sum, count) = self.fold((0.0, 0.0), |(sum, count), item| {
            (sum + item.into(), count + 1.0)
        });
        (count > 0.0).then(|| sum / count)
    }

    fn decimal_sum(self) -> rust_decimal::Decimal
    where
        Self::Item: std::borrow::Borrow<rust_decimal::Decimal>,
    {
        self.fold(rust_decimal::Decimal::ZERO, |sum, item| {
            sum.plus(*std::borrow::Borrow::borrow(&item))
        })
    }

    fn decimal_average(self) -> Option<rust_decimal::Decimal>
    where
        Self: Iterator<Item = rust_decimal::Decimal>,
    {
        let (sum, count) = self.fold((rust_decimal::Decimal::ZERO, 0), |(sum, count), item| {
            (sum.plus(item), count + 1)
        });
        (count > 0).then(|| sum.divided_by(count.into()))
    }

    fn fold_then<A, R>(
        self,
        seed: A,
        step: impl FnMut(A, Self::Item) -> A,
        finish: impl FnOnce(A) -> R,
    ) -> R {
        finish(self.fold(seed, step))
    }
}

impl<I: Iterator> Linq for I {}

/// Sorted items, each with a rank that it shares with those it ties with.
#[derive(Clone, Debug)]
pub struct Ordered<T>(std::vec::IntoIter<(usize, T)>);

impl<T> Ordered<T> {
    pub fn then_by<K: PartialOrd>(self, key: impl FnMut(&T) -> K) -> Self {
        self.then_by_with(key, order)
    }

    pub fn then_by_descending<K: PartialOrd>(self, key: impl FnMut(&T) -> K) -> Self {
        self.then_by_with(key, |a, b| order(b, a))
    }

    /// Breaks ties by `key`. The sort is stable.
    pub fn then_by_with<K>(
        self,
        mut key: impl FnMut(&T) -> K,
        mut compare: impl FnMut(&K, &K) -> Ordering,
    ) -> Self {
        let mut compare =
            |a: &(usize, K), b: &(usize, K)| a.0.cmp(&b.0).then_with(|| compare(&a.1, &b.1));
        let mut keyed = Vec::from_iter(self.0.map(|(rank, item)| ((rank, key(&item)), item)));
        keyed.sort_by(|a, b| compare(&a.0, &b.0));
        let (mut rank, mut previous) = (0, None);
        let ranked = keyed.into_iter().map(|(key, item)| {
            rank += usize::from(
                previous
                    .as_ref()
                    .is_some_and(|previous| compare(previous, &key).is_ne()),
            );
            previous = Some(key);
            (rank, item)
        });
        Self(Vec::from_iter(ranked).into_iter())
    }
}

impl<T> Iterator for Ordered<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next().map(|(_, item)| item)
    }
}

/// The items that share a key.
#[derive(Clone, Debug)]
pub struct Grouping<K, T> {
    pub key: K,
    pub items: Vec<T>,
}

/// Groups that can be found by key, in the order in which their keys were first seen.
#[derive(Clone, Debug)]
pub struct Lookup<K, T> {
    pub groups: Vec<Grouping<K, T>>,
    positions: HashMap<K, usize>,
}

impl<K: Eq + Hash, T> Lookup<K, T> {
    /// The items with this key; none if it is missing.
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> &[T]
    where
        K: std::borrow::Borrow<Q>,
    {
        self.positions
            .get(key)
            .map_or(&[], |&i| &self.groups[i].items)
    }
}

impl<K: Eq + Hash + Clone, T> FromIterator<(K, T)> for Lookup<K, T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(pairs: I) -> Self {
        let (mut groups, mut positions) = (Vec::new(), HashMap::new());
        for (key, item) in pairs {
            let position = *positions.entry(key).or_insert_with_key(|key: &K| {
                groups.push(Grouping {
                    key: key.clone(),
                    items: Vec::new(),
                });
                groups.len() - 1
            });
            groups[position].items.push(item);
        }
        Self { groups, positions }
    }
}

pub fn try_range(start: i32, count: i32) -> Result<std::ops::Range<i32>, Exception> {
    let message = "Specified argument was out of the range of valid values. (Parameter 'count')";
    let end = start.checked_add(count).filter(|_| count >= 0);
    end.map(|end| start..end)
        .ok_or_else(|| Exception::new(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message))
}

/// `Enumerable.Sequence`, whose step may be negative.
pub fn stepped(start: i32, last: i32, step: i32) -> impl Iterator<Item = i32> + Clone {
    let leads_there = start == last || last.cmp(&start) == step.cmp(&0);
    assert!(leads_there, "the step does not lead to the end");
    let within = start.min(last)..=start.max(last);
    std::iter::successors(Some(start), move |&value| {
        value
            .checked_add(step)
            .filter(|next| value != last && within.contains(next))
    })
}
