use crate::dotnet::{Handlers, NULL_REFERENCE_EXCEPTION, catching, overflow};
use std::rc::Rc;

type Letters = Handlers<Rc<dyn Fn() -> char>>;

fn letters(text: &str) -> Letters {
    let mut all = Letters::default();
    for letter in text.chars() {
        all.add(Letters::of_method(
            Rc::new(move || letter),
            letter as usize,
            "Get",
        ));
    }
    all
}

#[test]
fn all_run_in_order_and_the_last_gives_the_result() {
    let mut seen = String::new();
    let last = letters("ab").plus(letters("c")).invoke(|f| {
        seen.push(f());
        f()
    });
    assert_eq!((seen.as_str(), last), ("abc", 'c'));
}

#[test]
fn the_last_whole_run_is_removed() {
    for (all, removed, rest) in [
        ("aba", "a", "ab"),
        ("abcab", "ab", "abc"),
        ("abc", "ac", "abc"),
        ("a", "", "a"),
    ] {
        assert_eq!(letters(all).minus(&letters(removed)), letters(rest));
    }
    assert!(letters("a").minus(&letters("a")).is_empty());
}

#[test]
fn a_closure_equals_only_its_clones() {
    let make = || -> Rc<dyn Fn() -> char> { Rc::new(|| 'a') };
    let closure = make();
    assert_eq!(Letters::of(closure.clone()), Letters::of(closure.clone()));
    assert_ne!(Letters::of(closure), Letters::of(make()));
    assert_ne!(
        letters("a"),
        Letters::of_method(make(), 'a' as usize, "Other")
    );
}

#[test]
fn an_exception_stops_the_rest_and_an_empty_list_is_null() {
    let mut seen = String::new();
    let outcome = letters("abc").try_invoke(|f| {
        seen.push(f());
        if f() == 'b' { Err(overflow()) } else { Ok(()) }
    });
    assert!(outcome.is_err() && seen == "ab");
    let raised = catching(|| letters("").invoke(|f| f())).unwrap_err();
    assert!(raised.is(&NULL_REFERENCE_EXCEPTION));
}
