//! Threads, `Interlocked`, `Parallel` and `Lazy`.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::time::Duration;

/// A thread that waits to be started. Clones are the same thread.
#[derive(Clone)]
pub struct Thread(Arc<(Mutex<ThreadState>, Condvar)>);

#[derive(Default)]
struct ThreadState {
    work: Option<Box<dyn FnOnce() + Send>>,
    name: Option<String>,
    is_alive: bool,
    is_background: bool,
}

static STARTED_THREADS: Mutex<Vec<Thread>> = Mutex::new(Vec::new());

impl Thread {
    pub fn new(work: impl FnOnce() + Send + 'static) -> Self {
        let state = ThreadState {
            work: Some(Box::new(work)),
            ..ThreadState::default()
        };
        Self(Arc::new((Mutex::new(state), Condvar::new())))
    }

    fn state(&self) -> std::sync::MutexGuard<'_, ThreadState> {
        unpoisoned(&self.0.0)
    }

    /// As in .NET, an exception that the thread does not catch ends the process.
    pub fn start(&self) {
        let (this, work) = (self.clone(), self.state().work.take());
        let work = work.expect("Thread is running or terminated; it cannot restart.");
        self.state().is_alive = true;
        let mut started = unpoisoned(&STARTED_THREADS);
        started.retain(Self::is_alive);
        started.push(self.clone());
        std::thread::spawn(move || {
            if catch_unwind(AssertUnwindSafe(work)).is_err() {
                std::process::exit(101);
            }
            this.state().is_alive = false;
            this.0.1.notify_all();
        });
    }

    pub fn join(&self) {
        self.join_within(-1);
    }

    /// Whether it ended in time.
    pub fn join_within(&self, milliseconds: i32) -> bool {
        let (state, limit) = (self.state(), wait_limit(milliseconds));
        assert!(state.work.is_none(), "Thread has not been started.");
        let waited = self.0.1.wait_timeout_while(state, limit, |s| s.is_alive);
        !waited.unwrap_or_else(PoisonError::into_inner).0.is_alive
    }

    pub fn is_alive(&self) -> bool {
        self.state().is_alive
    }

    pub fn is_background(&self) -> bool {
        self.state().is_background
    }

    pub fn set_background(&self, is_background: bool) {
        self.state().is_background = is_background;
    }

    pub fn thread_name(&self) -> Option<String> {
        self.state().name.clone()
    }

    pub fn set_thread_name(&self, name: Option<String>) {
        self.state().name = name;
    }
}

impl std::fmt::Debug for Thread {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Thread({:?})", self.thread_name())
    }
}

/// Waits for all but the background threads, as .NET does when `Main` returns.
pub fn join_foreground_threads() {
    let next = || unpoisoned(&STARTED_THREADS).pop();
    let foreground = std::iter::from_fn(next).filter(|thread| !thread.is_background());
    foreground.for_each(|thread| thread.join());
}

/// `Thread.Sleep`.
pub fn sleep(milliseconds: i32) {
    std::thread::sleep(wait_limit(milliseconds));
}

fn wait_limit(milliseconds: i32) -> Duration {
    assert!(milliseconds >= -1, "a timeout must be -1 or more");
    u64::try_from(milliseconds).map_or(Duration::MAX, Duration::from_millis)
}

/// `Interlocked.Add`. The exclusive borrow is what makes it atomic.
pub fn add_and_get<T: Copy>(location: &mut T, value: T) -> T
where
    std::num::Wrapping<T>: std::ops::Add<Output = std::num::Wrapping<T>>,
{
    *location = (std::num::Wrapping(*location) + std::num::Wrapping(value)).0;
    *location
}

/// `Interlocked.CompareExchange`, which gives the old value.
pub fn compare_exchange<T: Copy + PartialEq>(location: &mut T, value: T, comparand: T) -> T {
    let old = *location;
    if old == comparand {
        *location = value;
    }
    old
}

/// The body of a `Parallel` loop for each item in turn, with a failure wrapped as there.
pub fn parallel_each<I: IntoIterator>(
    items: I,
    body: impl FnMut(I::Item),
) -> Result<(), Exception> {
    catching(|| items.into_iter().for_each(body)).map_err(|fault| aggregate_of(&[fault]))
}

/// A value that is made when it, or a clone, is first read. A failure to make it is repeated for every read.
#[derive(Clone)]
pub struct Lazy<T> {
    factory: Rc<dyn Fn() -> T>,
    made: Rc<OnceCell<Result<T, Exception>>>,
}

impl<T> Lazy<T> {
    pub fn new(factory: impl Fn() -> T + 'static) -> Self {
        let (factory, made) = (Rc::new(factory), Rc::default());
        Self { factory, made }
    }

    pub fn is_value_created(&self) -> bool {
        self.made.get().is_some_and(Result::is_ok)
    }

    pub fn force(&self) -> &T {
        let made = self.made.get_or_init(|| catching(&*self.factory));
        or_raise(made.as_ref().map_err(Exception::clone))
    }

    pub fn force_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        self.force();
        let made = Rc::make_mut(&mut self.made).get_mut();
        made.and_then(|made| made.as_mut().ok())
            .expect("it was just made")
    }
}

impl<T> std::fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Lazy(created: {})", self.is_value_created())
    }
}

/// A `Lazy` that threads can share. One makes the value, and the others wait for it.
#[derive(Clone)]
pub struct SharedLazy<T> {
    factory: Arc<dyn Fn() -> T + Send + Sync>,
    made: Arc<OnceLock<T>>,
}

impl<T> SharedLazy<T> {
    pub fn new(factory: impl Fn() -> T + Send + Sync + 'static) -> Self {
        let (factory, made) = (Arc::new(factory), Arc::default());
        Self { factory, made }
    }

    pub fn is_value_created(&self) -> bool {
        self.made.get().is_some()
    }

    pub fn force(&self) -> &T {
        self.made.get_or_init(&*self.factory)
    }

    pub fn force_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        self.force();
        let made = Arc::make_mut(&mut self.made).get_mut();
        made.expect("it was just made")
    }
}

impl<T> std::fmt::Debug for SharedLazy<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Lazy(created: {})", self.is_value_created())
    }
}
