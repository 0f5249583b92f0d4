use crate::dotnet::{is_permutation, is_within};

#[test]
fn a_tolerance_includes_its_edge_and_no_lone_nan() {
    assert!(is_within(1.0, 1.5, 0.5) && is_within(f64::INFINITY, f64::INFINITY, 0.0));
    assert!(!is_within(1.0, 1.6, 0.5) && !is_within(1.0, f64::NAN, 0.5));
}

#[test]
fn a_permutation_counts_repeats() {
    assert!(is_permutation([1, 2, 1], [2, 1, 1]));
    assert!(!is_permutation([1, 2, 1], [2, 2, 1]) && !is_permutation([1, 1], [1]));
}
