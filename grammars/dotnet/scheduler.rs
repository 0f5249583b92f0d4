//! Runs a thread's started futures. They are kept outside tokio's own queue, which cannot be entered again,
//! because C# may block on a task from inside an async method.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::future::{Future, IntoFuture};
use std::ops::ControlFlow;
use std::pin::Pin;
use std::sync::atomic::{self, AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

/// Runs the future to its end, and this thread's tasks meanwhile. Calls may nest.
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    if tokio::runtime::Handle::try_current().is_ok() {
        // The enclosing call cannot give way to tokio now, so tokio must not ask it to.
        return block_thread_on(tokio::task::unconstrained(future.into_future()));
    }
    let (scheduler, mut future) = (Scheduler::get(), std::pin::pin!(future.into_future()));
    let signal = scheduler.new_signal();
    global(tokio::task::LocalSet::new).block_on(tokio_runtime(), async {
        loop {
            match scheduler.advance(future.as_mut(), &signal) {
                ControlFlow::Break(output) => return output,
                ControlFlow::Continue(rest) => {
                    let woken = std::future::poll_fn(|cx| scheduler.woken.poll_any(cx.waker()));
                    if tokio::time::timeout(rest, woken).await.is_err() {
                        scheduler.discount_oversleep();
                    }
                }
            }
        }
    })
}

/// As `block_on`, without driving tokio's timers and tasks.
fn block_thread_on<F: Future>(future: F) -> F::Output {
    let (scheduler, mut future) = (Scheduler::get(), std::pin::pin!(future));
    let signal = scheduler.new_signal();
    loop {
        match scheduler.advance(future.as_mut(), &signal) {
            ControlFlow::Break(output) => return output,
            ControlFlow::Continue(rest) => std::thread::park_timeout(rest),
        }
        scheduler.discount_oversleep();
    }
}

fn tokio_runtime() -> &'static tokio::runtime::Runtime {
    global(|| {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        builder.enable_all().build().expect("tokio did not start")
    })
}

static OVERSLEPT_NANOSECONDS: AtomicU64 = AtomicU64::new(0);

/// The clock of delays. It leaves out oversleeping, which would reorder them on a busy machine.
fn task_clock() -> Duration {
    let overslept = OVERSLEPT_NANOSECONDS.load(atomic::Ordering::SeqCst);
    uptime().saturating_sub(Duration::from_nanos(overslept))
}

/// When a wait of this many milliseconds ends. A wait of -1 does not.
fn deadline_in(milliseconds: i32) -> Option<Duration> {
    if milliseconds < -1 {
        let message = "The value needs to be either -1 (signifying an infinite timeout), 0 or a positive integer.";
        Exception::new(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message).raise();
    }
    Some(task_clock() + Duration::from_millis(milliseconds.try_into().ok()?))
}

/// Gives way at least once, and then until the deadline.
async fn pause_until(deadline: Option<Duration>) {
    let mut has_paused = false;
    std::future::poll_fn(|cx| {
        match deadline {
            Some(deadline) if has_paused && deadline <= task_clock() => return Poll::Ready(()),
            Some(deadline) => Scheduler::get().wake_at(deadline, cx.waker()),
            None => {}
        }
        has_paused = true;
        Poll::Pending
    })
    .await;
}

struct Scheduler {
    /// By the number of their signals. One that is running is not here.
    jobs: RefCell<BTreeMap<u64, Job>>,
    timers: RefCell<BTreeMap<(Duration, u64), Waker>>,
    woken: Arc<WokenJobs>,
    last_number: Cell<u64>,
}

struct Job {
    future: Pin<Box<dyn Future<Output = ()>>>,
    signal: Arc<JobSignal>,
}

impl Scheduler {
    fn get() -> &'static Self {
        global(|| Self {
            jobs: RefCell::default(),
            timers: RefCell::default(),
            woken: Arc::new(WokenJobs {
                numbers: Mutex::default(),
                driver: Mutex::default(),
                thread: std::thread::current(),
            }),
            last_number: Cell::new(0),
        })
    }

    fn new_number(&self) -> u64 {
        self.last_number.replace(self.last_number.get() + 1)
    }

    fn new_signal(&self) -> Arc<JobSignal> {
        Arc::new(JobSignal {
            number: self.new_number(),
            is_set: AtomicBool::new(true),
            woken: Arc::clone(&self.woken),
        })
    }

    /// Runs the future until it first waits, and keeps the rest of it for later.
    fn launch(&self, future: impl Future<Output = ()> + 'static) {
        let (future, signal) = (Box::pin(future), self.new_signal());
        self.resume(Job { future, signal });
    }

    fn resume(&self, mut job: Job) {
        if poll_if_signalled(job.future.as_mut(), &job.signal).is_pending() {
            // A nested wait may have passed over its number while it ran.
            if job.signal.is_set.load(atomic::Ordering::SeqCst) {
                self.woken.announce(job.signal.number);
            }
            self.jobs.borrow_mut().insert(job.signal.number, job);
        }
    }

    fn wake_at(&self, deadline: Duration, waker: &Waker) {
        let key = (deadline, self.new_number());
        self.timers.borrow_mut().insert(key, waker.clone());
    }

    /// Works until the future ends, or else gives how long there is nothing to do.
    fn advance<F: Future>(
        &self,
        mut future: Pin<&mut F>,
        signal: &Arc<JobSignal>,
    ) -> ControlFlow<F::Output, Duration> {
        loop {
            if let Poll::Ready(output) = poll_if_signalled(future.as_mut(), signal) {
                return ControlFlow::Break(output);
            }
            let number = unpoisoned(&self.woken.numbers).pop_front();
            if let Some(number) = number {
                let job = self.jobs.borrow_mut().remove(&number);
                job.into_iter().for_each(|job| self.resume(job));
            } else if !signal.is_set.load(atomic::Ordering::SeqCst) {
                // One timer at a time, so that all its continuations run before the next.
                let mut timers = self.timers.borrow_mut();
                let Some(first) = timers.first_entry() else {
                    return ControlFlow::Continue(Duration::from_secs(3600));
                };
                match first.key().0.checked_sub(task_clock()) {
                    Some(rest) => return ControlFlow::Continue(rest),
                    None => first.remove().wake(),
                }
            }
        }
    }

    fn discount_oversleep(&self) {
        if let Some((deadline, _)) = self.timers.borrow().keys().next() {
            let late = task_clock().saturating_sub(*deadline).as_nanos() as u64;
            OVERSLEPT_NANOSECONDS.fetch_add(late, atomic::Ordering::SeqCst);
        }
    }
}

fn poll_if_signalled<F: Future + ?Sized>(
    future: Pin<&mut F>,
    signal: &Arc<JobSignal>,
) -> Poll<F::Output> {
    if !signal.is_set.swap(false, atomic::Ordering::SeqCst) {
        return Poll::Pending;
    }
    future.poll(&mut Context::from_waker(&Arc::clone(signal).into()))
}

/// Says that a future can go on. Any thread may set it.
struct JobSignal {
    number: u64,
    is_set: AtomicBool,
    woken: Arc<WokenJobs>,
}

impl Wake for JobSignal {
    fn wake(self: Arc<Self>) {
        if !self.is_set.swap(true, atomic::Ordering::SeqCst) {
            self.woken.announce(self.number);
        }
    }
}

struct WokenJobs {
    numbers: Mutex<VecDeque<u64>>,
    /// Wakes `block_on` where it waits in tokio.
    driver: Mutex<Option<Waker>>,
    thread: std::thread::Thread,
}

impl WokenJobs {
    fn announce(&self, number: u64) {
        unpoisoned(&self.numbers).push_back(number);
        self.thread.unpark();
        if let Some(driver) = unpoisoned(&self.driver).take() {
            driver.wake();
        }
    }

    fn poll_any(&self, driver: &Waker) -> Poll<()> {
        *unpoisoned(&self.driver) = Some(driver.clone());
        if unpoisoned(&self.numbers).is_empty() {
            Poll::Pending
        } else {
            Poll::Ready(())
        }
    }
}
