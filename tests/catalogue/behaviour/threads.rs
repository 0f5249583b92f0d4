use crate::dotnet::{
    Lazy, Locked, SemaphoreSlim, Thread, add_and_get, catching, compare_exchange,
    join_foreground_threads, overflow, parallel_each,
};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

#[test]
fn only_foreground_threads_are_waited_for() {
    let (total, gate) = (Arc::new(Locked::new(0)), SemaphoreSlim::new(0, 1));
    for _ in 0..4 {
        let total = total.clone();
        Thread::new(move || (0..500).for_each(|_| _ = add_and_get(&mut *total.borrow_mut(), 1)))
            .start();
    }
    let closed = gate.clone();
    let waiter = Thread::new(move || closed.enter());
    waiter.set_background(true);
    assert!(!waiter.is_alive());
    waiter.start();
    join_foreground_threads();
    assert_eq!((total.get(), waiter.join_within(1)), (2000, false));
    gate.release(1);
    waiter.join();
    assert!(!waiter.is_alive());
}

#[test]
fn interlocked_wraps_and_compares() {
    let mut n = i32::MAX;
    assert_eq!(add_and_get(&mut n, 1), i32::MIN);
    assert_eq!((compare_exchange(&mut n, 1, 2), n), (i32::MIN, i32::MIN));
    assert_eq!((compare_exchange(&mut n, 1, i32::MIN), n), (i32::MIN, 1));
}

#[test]
fn a_parallel_loop_wraps_its_failure() {
    let fault = overflow();
    let wrapped = parallel_each(0..3, |_| fault.clone().raise()).unwrap_err();
    assert_eq!(
        (wrapped.type_name(), wrapped.inner()),
        ("AggregateException", Some(fault))
    );
}

#[test]
fn a_lazy_value_is_made_once_even_if_that_fails() {
    let mut items = Lazy::new(|| vec![1]);
    assert!(!items.is_value_created());
    items.force_mut().push(2);
    assert_eq!(*items.force(), [1, 2]);

    let calls = Rc::new(Cell::new(0));
    let counter = calls.clone();
    let broken = Lazy::<i32>::new(move || {
        counter.set(counter.get() + 1);
        overflow().raise()
    });
    assert!(catching(|| broken.force()).is_err() && catching(|| broken.force()).is_err());
    assert_eq!((calls.get(), broken.is_value_created()), (1, false));
}
