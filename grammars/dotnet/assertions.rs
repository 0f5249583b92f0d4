//! The comparisons of test frameworks.

/// Equal infinities are within any tolerance of each other, and so are two NaNs.
pub fn is_within<T: Into<f64>>(expected: T, actual: T, tolerance: T) -> bool {
    let (a, b): (f64, f64) = (expected.into(), actual.into());
    a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() <= tolerance.into()
}

/// Whether both have the same items, as often each, in any order.
pub fn is_permutation<T: PartialEq>(
    expected: impl IntoIterator<Item = T>,
    actual: impl IntoIterator<Item = T>,
) -> bool {
    let mut rest = Vec::from_iter(expected);
    let all_found = actual.into_iter().all(|item| {
        let position = rest.iter().position(|each| *each == item);
        position.map(|index| rest.swap_remove(index)).is_some()
    });
    all_found && rest.is_empty()
}
