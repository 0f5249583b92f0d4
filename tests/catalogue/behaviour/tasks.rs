use crate::dotnet::{
    AGGREGATE_EXCEPTION, CancellationToken, EXCEPTION, Exception, SemaphoreSlim, TIMEOUT_EXCEPTION,
    Task, block_on, cancelable_delay, catching, delay, when_all, when_any, yield_now,
};
use std::cell::RefCell;
use std::rc::Rc;

type Log = Rc<RefCell<String>>;

/// Logs the letter, waits, and logs it again in upper case.
fn step(log: &Log, letter: char, pause: Task<()>) -> Task<char> {
    let log = log.clone();
    Task::start(async move {
        log.borrow_mut().push(letter);
        pause.await?;
        log.borrow_mut().push(letter.to_ascii_uppercase());
        Ok(letter)
    })
}

fn failure(message: &str) -> Exception {
    Exception::new(&EXCEPTION, message)
}

#[test]
fn a_task_starts_at_once_and_goes_on_without_being_awaited() {
    let log = Log::default();
    let gate = Task::unfinished();
    let all = when_all([step(&log, 'a', gate.clone()), step(&log, 'b', delay(0))]);
    step(&log, 'c', yield_now());
    assert_eq!(log.take(), "abBc");
    block_on(delay(1)).unwrap();
    assert!(gate.succeed(()) && !gate.succeed(()));
    assert_eq!(
        block_on(async { (&all).await.and(all.await) }),
        Ok(vec!['a', 'b'])
    );
    assert_eq!(log.take(), "CA");
}

#[test]
fn the_earliest_delay_ends_first_and_keeps_its_identity() {
    let (slow, quick) = (delay(3_600_000), Task::run_async(|| Task::run(|| 4)));
    assert!(block_on(when_any([slow.clone(), quick.without_result()])).unwrap() == quick);
    assert_eq!((slow.wait_for(1), quick.wait_for(0)), (Ok(false), Ok(true)));
    assert!(block_on(slow.within(1)).unwrap_err().is(&TIMEOUT_EXCEPTION));
}

#[test]
fn blocking_inside_a_task_lets_the_others_run() {
    let outer = Task::run_async(|| {
        Task::start(async {
            let pause = delay(1);
            let inner = Task::run(|| Task::run(|| 4).result().unwrap()).result()?;
            pause.await?;
            Ok(inner)
        })
    });
    assert_eq!(outer.result(), Ok(4));
}

#[test]
fn awaiting_gives_the_first_fault_and_blocking_gives_all() {
    let raising = Task::<()>::run(|| failure("a").raise());
    let all = when_all([raising, Task::failed(failure("b")), delay(1)]);
    assert_eq!(block_on(&all).unwrap_err().message(), "a");
    let wrapped = all.result().unwrap_err();
    assert!(wrapped.is(&AGGREGATE_EXCEPTION) && all.is_faulted());
    assert_eq!(crate::dotnet::inner_exceptions(&wrapped)[1].message(), "b");
    assert_eq!(wrapped.message(), "One or more errors occurred. (a) (b)");
}

#[test]
fn a_token_cancels_by_call_by_time_by_link_and_from_another_thread() {
    let ways: [fn(CancellationToken); 3] = [
        |source| source.cancel(),
        |source| source.cancel_after(1),
        |source| drop(std::thread::spawn(move || source.cancel())),
    ];
    for cancel in ways {
        let source = CancellationToken::source();
        let pause = cancelable_delay(-1, CancellationToken::linked([source.clone()]));
        cancel(source.clone());
        assert_eq!(
            block_on(&pause).unwrap_err().message(),
            "A task was canceled."
        );
        assert!(pause.is_canceled() && !pause.is_faulted() && source.check().is_err());
        assert!(block_on(Task::run(source.guarding(|| 1))).is_err());
    }
    let parent = CancellationToken::source();
    CancellationToken::linked([parent.clone()]).cancel();
    assert!(!parent.is_canceled());
}

#[test]
fn a_semaphore_admits_in_order_and_has_a_limit() {
    let (log, gate) = (Log::default(), SemaphoreSlim::new(1, 1));
    let steps =
        ['a', 'b', 'c'].map(|x| step(&log, x, gate.enter_async(CancellationToken::default())));
    assert!(!gate.enter_within(1));
    for each in steps {
        block_on(each).unwrap();
        gate.release(1);
    }
    assert_eq!((log.take().as_str(), gate.current_count()), ("aAbcBC", 1));
    assert!(catching(|| gate.release(1)).is_err());
}

#[test]
fn tokios_own_futures_run_in_a_task() {
    let task = Task::start(async {
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        Ok(tokio::task::spawn_local(async { 4 }).await.unwrap())
    });
    assert_eq!(task.result(), Ok(4));
}
