//! Cancellation and semaphores, which tasks and threads both use.

use std::future::Future;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};
use std::time::Duration;

/// A token, and also its `CancellationTokenSource`. The default is `CancellationToken.None`.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Vec<Arc<Mutex<Cancellation>>>);

#[derive(Debug, Default)]
struct Cancellation {
    is_requested: bool,
    deadline: Option<Duration>,
    waiters: Vec<std::sync::Weak<Waker>>,
}

impl CancellationToken {
    pub fn source() -> Self {
        Self(vec![Arc::default()])
    }

    /// A source that is canceled after a time.
    pub fn expiring(milliseconds: i32) -> Self {
        let source = Self::source();
        source.cancel_after(milliseconds);
        source
    }

    /// A source that is also canceled when any of the tokens is.
    pub fn linked(tokens: impl IntoIterator<Item = Self>) -> Self {
        let mut source = Self::source();
        source.0.extend(tokens.into_iter().flat_map(|each| each.0));
        source
    }

    pub fn cancel(&self) {
        self.alter(|state| state.is_requested = true);
        run_canceled_callbacks();
    }

    /// `Register`. `cancel` runs the callback on this thread; otherwise a task does.
    pub fn on_cancel(&self, callback: impl FnOnce() + 'static) -> Registration {
        let registration = Registration(Arc::default());
        if self.is_canceled() {
            callback();
        } else if self.can_be_canceled() {
            let (token, key) = (self.clone(), registration.clone());
            CANCEL_CALLBACKS.with_borrow_mut(|all| all.push((token, key, Box::new(callback))));
            let token = self.clone();
            let _ = Task::start(async move {
                token.interrupting(std::future::pending::<()>()).await;
                run_canceled_callbacks();
                Ok(())
            });
        }
        registration
    }

    pub fn cancel_after(&self, milliseconds: i32) {
        let deadline = deadline_in(milliseconds);
        if !self.is_canceled() {
            self.alter(|state| state.deadline = deadline);
        }
    }

    fn alter(&self, change: impl FnOnce(&mut Cancellation)) {
        let mut state = unpoisoned(&self.0[0]);
        change(&mut state);
        let waiters = state.waiters.drain(..).filter_map(|each| each.upgrade());
        waiters.for_each(|waker| waker.wake_by_ref());
    }

    pub fn can_be_canceled(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn is_canceled(&self) -> bool {
        self.0.iter().any(|state| {
            let mut state = unpoisoned(state);
            state.is_requested |= state.deadline.is_some_and(|at| at <= task_clock());
            state.is_requested
        })
    }

    /// `ThrowIfCancellationRequested`.
    pub fn check(&self) -> Result<(), Exception> {
        if self.is_canceled() {
            return Err(operation_canceled());
        }
        Ok(())
    }

    /// The work, which is canceled instead if this is by the time that it would begin.
    pub fn guarding<T, F: FnOnce() -> T>(&self, work: F) -> impl FnOnce() -> T + use<T, F> {
        let token = self.clone();
        move || {
            or_raise(token.check().map_err(|_| task_canceled()));
            work()
        }
    }

    /// The future's output, unless it is still waiting when this is canceled.
    async fn interrupting<F: Future>(&self, future: F) -> Option<F::Output> {
        let (mut future, mut registration) = (std::pin::pin!(future), None);
        std::future::poll_fn(|cx| {
            if let Poll::Ready(output) = future.as_mut().poll(cx) {
                return Poll::Ready(Some(output));
            }
            let waker = registration.insert(Arc::new(cx.waker().clone()));
            for state in &self.0 {
                let mut state = unpoisoned(state);
                state.waiters.retain(|each| each.strong_count() > 0);
                state.waiters.push(Arc::downgrade(waker));
                if let Some(deadline) = state.deadline {
                    Scheduler::get().wake_at(deadline, waker);
                }
            }
            if self.is_canceled() {
                return Poll::Ready(None);
            }
            Poll::Pending
        })
        .await
    }
}

/// A `CancellationTokenRegistration`, which is known by its address.
#[derive(Clone, Debug, Default)]
pub struct Registration(Arc<u8>);

type CancelCallback = (CancellationToken, Registration, Box<dyn FnOnce()>);

thread_local! {
    static CANCEL_CALLBACKS: std::cell::RefCell<Vec<CancelCallback>> = std::cell::RefCell::default();
}

impl Registration {
    pub fn unregister(&self) -> bool {
        take_callback(|(_, key, _)| Arc::ptr_eq(&key.0, &self.0)).is_some()
    }
}

/// The latest that is wanted.
fn take_callback(is_wanted: impl Fn(&CancelCallback) -> bool) -> Option<CancelCallback> {
    CANCEL_CALLBACKS.with_borrow_mut(|all| Some(all.remove(all.iter().rposition(is_wanted)?)))
}

fn run_canceled_callbacks() {
    while let Some((_, _, callback)) = take_callback(|(token, _, _)| token.is_canceled()) {
        callback();
    }
}

fn operation_canceled() -> Exception {
    Exception::new(&OPERATION_CANCELED_EXCEPTION, "The operation was canceled.")
}

const SEMAPHORE_FULL_EXCEPTION: Kind = Kind {
    name: "SemaphoreFullException",
    full_name: "System.Threading.SemaphoreFullException",
    base: Some(&SYSTEM_EXCEPTION),
};

/// Admits its waiters in the order in which they came. Clones are the same semaphore.
#[derive(Clone, Debug)]
pub struct SemaphoreSlim {
    permits: Arc<tokio::sync::Semaphore>,
    limit: usize,
}

impl SemaphoreSlim {
    pub fn new(count: usize, limit: usize) -> Self {
        let permits = Arc::new(tokio::sync::Semaphore::new(count));
        Self { permits, limit }
    }

    pub fn current_count(&self) -> usize {
        self.permits.available_permits()
    }

    pub fn enter(&self) {
        self.enter_within(-1);
    }

    /// Blocks the thread, and says whether it got in before the time ran out.
    pub fn enter_within(&self, milliseconds: i32) -> bool {
        block_thread_on(self.admit(&CancellationToken::expiring(milliseconds)))
    }

    pub fn enter_async_within(&self, milliseconds: i32) -> Task<bool> {
        let (this, timeout) = (self.clone(), CancellationToken::expiring(milliseconds));
        Task::start(async move { Ok(this.admit(&timeout).await) })
    }

    pub fn enter_async(&self, token: CancellationToken) -> Task<()> {
        let this = self.clone();
        Task::start(async move {
            if token.is_canceled() {
                return Err(task_canceled());
            }
            let is_in = this.admit(&token).await;
            is_in.then_some(()).ok_or_else(operation_canceled)
        })
    }

    async fn admit(&self, token: &CancellationToken) -> bool {
        let permit = token.interrupting(tokio::task::unconstrained(self.permits.acquire()));
        let permit = permit.await.and_then(Result::ok);
        permit.map(tokio::sync::SemaphorePermit::forget).is_some()
    }

    /// Gives the count before.
    #[track_caller]
    pub fn release(&self, count: usize) -> usize {
        let before = self.current_count();
        if before + count > self.limit {
            let message = "Adding the specified count to the semaphore would cause it to exceed its maximum count.";
            Exception::new(&SEMAPHORE_FULL_EXCEPTION, message).raise();
        }
        self.permits.add_permits(count);
        before
    }
}
