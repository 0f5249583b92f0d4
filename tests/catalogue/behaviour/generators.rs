use crate::dotnet::{Enumerator, Seq, Yielder, catching, overflow};
use std::cell::RefCell;
use std::rc::Rc;

type Log = Rc<RefCell<Vec<&'static str>>>;

/// `try { yield return 1; yield return 2; } finally { … } yield return 3;`
fn guarded(log: &Log) -> Seq<i32> {
    let log = log.clone();
    Seq::generate(move |out: Yielder<i32>| {
        let log = log.clone();
        async move {
            log.borrow_mut().push("start");
            let goes_on = out.give_guarded(1).await && out.give_guarded(2).await;
            log.borrow_mut().push("finally");
            if goes_on {
                out.give(3).await;
                log.borrow_mut().push("end");
            }
        }
    })
}

#[test]
fn an_endless_sequence_starts_again_each_time() {
    let squares = Seq::generate(|out| async move {
        for n in 1.. {
            out.give(n * n).await;
        }
    });
    assert_eq!(Vec::from_iter(squares.iter().take(3)), [1, 4, 9]);
    assert_eq!(
        squares.clone().into_iter().zip(&squares).nth(1),
        Some((4, 4))
    );
}

#[test]
fn cleanup_runs_once_wherever_enumeration_stops() {
    let (log, cleaned) = (Log::default(), ["start", "finally", "end"]);
    for (taken, logged) in [(0, 0), (1, 2), (2, 2), (3, 2), (4, 3)] {
        assert_eq!(guarded(&log).iter().take(taken).count(), taken.min(3));
        assert_eq!(log.take(), cleaned[..logged]);
    }
}

#[test]
fn cleanup_runs_when_the_consumer_throws() {
    let log = Log::default();
    assert!(catching(|| guarded(&log).iter().for_each(|_| overflow().raise())).is_err());
    assert_eq!(log.take(), ["start", "finally"]);
}

#[test]
fn clones_of_an_enumerator_share_its_position_and_disposal() {
    let log = Log::default();
    let mut items = guarded(&log).iter();
    assert!(catching(|| items.current()).is_err());
    assert!(items.move_next() && items.clone().move_next());
    assert_eq!((items.current(), log.take()), (2, vec!["start"]));
    items.clone().dispose();
    assert_eq!((items.move_next(), log.take()), (false, vec!["finally"]));
}

#[test]
fn an_exception_ends_the_enumerator() {
    let mut items = Enumerator::generate(|out| async move {
        out.give_guarded('a').await;
        overflow().raise();
    });
    assert!(items.move_next() && catching(|| items.move_next()).is_err());
    assert!(!items.move_next());
}

#[test]
fn other_sources_can_be_read_twice() {
    for items in [Seq::new(|| 1..3), Seq::from(vec![1, 2]), (1..3).collect()] {
        assert_eq!(Vec::from_iter(items.iter().chain(&items)), [1, 2, 1, 2]);
    }
    assert_eq!(Seq::<i32>::default().iter().count(), 0);
}
