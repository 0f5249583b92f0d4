//! Tasks: futures that are already running, and that any number of holders can await.

use std::cell::{OnceCell, RefCell};
use std::future::{Future, IntoFuture};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// `Task<T>`, and as `Task<()>` a plain `Task`. Clones are the same task.
#[derive(Clone)]
pub struct Task<T> {
    status: Rc<TaskProgress>,
    value: Rc<OnceCell<T>>,
}

#[derive(Default)]
struct TaskProgress {
    ending: OnceCell<TaskEnding>,
    waiters: RefCell<Vec<Waker>>,
}

enum TaskEnding {
    Succeeded,
    Canceled(Exception),
    Faulted(Vec<Exception>),
}

impl<T: 'static> Task<T> {
    /// Runs the future at once until it first waits, and the rest of it in the background.
    pub fn start(future: impl Future<Output = Result<T, Exception>> + 'static) -> Self {
        Self::driven_by(|task| async move {
            let mut future = std::pin::pin!(future);
            let outcome = std::future::poll_fn(|cx| {
                catching(|| future.as_mut().poll(cx)).unwrap_or_else(|e| Poll::Ready(Err(e)))
            });
            match outcome.await {
                Ok(value) => task.succeed(value),
                Err(e) if e.is(&OPERATION_CANCELED_EXCEPTION) => task.end(TaskEnding::Canceled(e)),
                Err(e) => task.end(TaskEnding::Faulted(vec![e])),
            };
        })
    }

    fn driven_by<F: Future + 'static>(driver: impl FnOnce(Self) -> F) -> Self {
        let task = Self::unfinished();
        let (status, value) = (Rc::clone(&task.status), Rc::clone(&task.value));
        let future = driver(Self { status, value });
        let _context = tokio_runtime().enter();
        Scheduler::get().launch(async move { drop(future.await) });
        task
    }

    /// `Task.Run`: the work begins when its caller next waits.
    pub fn run(work: impl FnOnce() -> T + 'static) -> Self {
        Self::start(async move {
            pause_until(deadline_in(0)).await;
            Ok(work())
        })
    }
}

impl<T> Task<T> {
    pub fn ready(value: T) -> Self {
        let task = Self::unfinished();
        task.succeed(value);
        task
    }

    pub fn failed(exception: Exception) -> Self {
        let task = Self::unfinished();
        task.try_set_exception(exception);
        task
    }

    /// A `TaskCompletionSource`, which is its own task.
    pub fn unfinished() -> Self {
        let (status, value) = Default::default();
        Self { status, value }
    }

    pub fn succeed(&self, value: T) -> bool {
        self.end(TaskEnding::Succeeded) && self.value.set(value).is_ok()
    }

    pub fn try_set_exception(&self, exception: Exception) -> bool {
        self.end(TaskEnding::Faulted(vec![exception]))
    }

    pub fn try_set_canceled(&self) -> bool {
        self.end(TaskEnding::Canceled(task_canceled()))
    }

    fn end(&self, ending: TaskEnding) -> bool {
        self.status.waiters.take().into_iter().for_each(Waker::wake);
        self.status.ending.set(ending).is_ok()
    }

    /// The same task as a plain `Task`.
    pub fn without_result(&self) -> Task<()> {
        let (status, value) = (Rc::clone(&self.status), Rc::new(().into()));
        Task { status, value }
    }

    pub fn is_completed(&self) -> bool {
        self.status.ending.get().is_some()
    }

    /// A task that has not ended is always waiting for activation.
    pub fn task_status(&self) -> TaskStatus {
        if self.has_succeeded() {
            TaskStatus::RanToCompletion
        } else if self.is_canceled() {
            TaskStatus::Canceled
        } else if self.is_faulted() {
            TaskStatus::Faulted
        } else {
            TaskStatus::WaitingForActivation
        }
    }

    pub fn has_succeeded(&self) -> bool {
        matches!(self.status.ending.get(), Some(TaskEnding::Succeeded))
    }

    pub fn is_canceled(&self) -> bool {
        matches!(self.status.ending.get(), Some(TaskEnding::Canceled(_)))
    }

    pub fn is_faulted(&self) -> bool {
        !self.faults().is_empty()
    }

    /// The `AggregateException` of a faulted task.
    pub fn exception(&self) -> Option<Exception> {
        self.is_faulted().then(|| aggregate_of(self.faults()))
    }

    fn faults(&self) -> &[Exception] {
        match self.status.ending.get() {
            Some(TaskEnding::Faulted(faults)) => faults,
            _ => &[],
        }
    }

    fn poll_ending(&self, cx: &Context) -> Poll<()> {
        if self.is_completed() {
            return Poll::Ready(());
        }
        let mut waiters = self.status.waiters.borrow_mut();
        if !waiters.last().is_some_and(|w| w.will_wake(cx.waker())) {
            waiters.push(cx.waker().clone());
        }
        Poll::Pending
    }

    /// `Wait(timeout)`: whether it ended in time.
    pub fn wait_for(&self, milliseconds: i32) -> Result<bool, Exception> {
        let timeout = CancellationToken::expiring(milliseconds);
        let ending = std::future::poll_fn(|cx| self.poll_ending(cx));
        let is_in_time = block_on(timeout.interrupting(ending)).is_some();
        if self.is_canceled() {
            return Err(aggregate_of(&[task_canceled()]));
        }
        self.exception().map_or(Ok(is_in_time), Err)
    }
}

impl<T: Clone> Task<T> {
    /// `Result` and `Wait()`, which block, and wrap a failure in an `AggregateException`.
    pub fn result(&self) -> Result<T, Exception> {
        block_on(self).map_err(|_| {
            let canceled = || aggregate_of(&[task_canceled()]);
            self.exception().unwrap_or_else(canceled)
        })
    }
}

impl<T: Clone + 'static> Task<T> {
    /// `Task.Run` of work that gives a task.
    pub fn run_async(work: impl FnOnce() -> Self + 'static) -> Self {
        Self::start(async move { Task::run(work).await?.await })
    }

    /// `WaitAsync(token)`.
    pub fn unless_canceled(&self, token: CancellationToken) -> Self {
        self.unless(token, task_canceled)
    }

    /// `WaitAsync(timeout)`.
    pub fn within(&self, milliseconds: i32) -> Self {
        let late = || Exception::new(&TIMEOUT_EXCEPTION, "The operation has timed out.");
        self.unless(CancellationToken::expiring(milliseconds), late)
    }

    fn unless(&self, token: CancellationToken, failure: fn() -> Exception) -> Self {
        let outcome = self.into_future();
        Self::start(async move { token.interrupting(outcome).await.ok_or_else(failure)? })
    }
}

/// What `await` waits on.
pub struct TaskAwaiter<T>(Task<T>);

impl<T: Clone> Future for TaskAwaiter<T> {
    type Output = Result<T, Exception>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context) -> Poll<Self::Output> {
        let Task { status, value } = &self.0;
        self.0.poll_ending(cx).map(|()| match status.ending.get() {
            Some(TaskEnding::Canceled(exception)) => Err(exception.clone()),
            Some(TaskEnding::Faulted(faults)) => Err(faults[0].clone()),
            _ => Ok(value.get().expect("it succeeded").clone()),
        })
    }
}

impl<T: Clone> IntoFuture for Task<T> {
    type Output = Result<T, Exception>;

    type IntoFuture = TaskAwaiter<T>;

    fn into_future(self) -> TaskAwaiter<T> {
        TaskAwaiter(self)
    }
}

impl<T: Clone> IntoFuture for &Task<T> {
    type Output = Result<T, Exception>;

    type IntoFuture = TaskAwaiter<T>;

    fn into_future(self) -> TaskAwaiter<T> {
        TaskAwaiter(self.clone())
    }
}

/// By identity, which `without_result` keeps.
impl<T, U> PartialEq<Task<U>> for Task<T> {
    fn eq(&self, other: &Task<U>) -> bool {
        Rc::ptr_eq(&self.status, &other.status)
    }
}

impl<T> Eq for Task<T> {}

impl<T> std::hash::Hash for Task<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_usize(address(&*self.status));
    }
}

/// A completed task, as `default(ValueTask<T>)` is.
impl<T: Default> Default for Task<T> {
    fn default() -> Self {
        Self::ready(T::default())
    }
}

impl<T> std::fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Task(completed: {})", self.is_completed())
    }
}

/// `Task.Yield()`.
pub fn yield_now() -> Task<()> {
    Task::run(|| ())
}

/// `Task.Delay`.
pub fn delay(milliseconds: i32) -> Task<()> {
    let deadline = deadline_in(milliseconds);
    Task::start(async move {
        if milliseconds != 0 {
            pause_until(deadline).await;
        }
        Ok(())
    })
}

/// `Task.Delay` with a token.
pub fn cancelable_delay(milliseconds: i32, token: CancellationToken) -> Task<()> {
    if token.is_canceled() {
        return Task::start(async { Err(task_canceled()) });
    }
    delay(milliseconds).unless_canceled(token)
}

/// Ends when all have: with all their exceptions, or else as canceled, or else with their results.
pub fn when_all<T: Clone + 'static>(tasks: impl IntoIterator<Item = Task<T>>) -> Task<Vec<T>> {
    let tasks = Vec::from_iter(tasks);
    Task::driven_by(|all| async move {
        let mut outcomes = Vec::new();
        for task in &tasks {
            outcomes.push(task.await);
        }
        let faults = Vec::from_iter(tasks.iter().flat_map(Task::faults).cloned());
        match outcomes.into_iter().collect() {
            Ok(values) => all.succeed(values),
            Err(exception) if faults.is_empty() => all.end(TaskEnding::Canceled(exception)),
            Err(_) => all.end(TaskEnding::Faulted(faults)),
        }
    })
}

/// Gives the first task to end, however it ends.
pub fn when_any<T: Clone + 'static>(tasks: impl IntoIterator<Item = Task<T>>) -> Task<Task<T>> {
    let tasks = Vec::from_iter(tasks);
    if tasks.is_empty() {
        Exception::new(&ARGUMENT_EXCEPTION, "The tasks argument contains no tasks.")
            .with_parameter(Some("tasks".into()))
            .raise();
    }
    Task::start(std::future::poll_fn(move |cx| {
        let first = tasks.iter().find(|task| task.poll_ending(cx).is_ready());
        first.map_or(Poll::Pending, |task| Poll::Ready(Ok(task.clone())))
    }))
}

/// What `SetResult` and its kin add to their `Try` forms.
pub fn completed_once(was_first: bool) -> Result<(), Exception> {
    let message =
        "An attempt was made to transition a task to a final state when it had already completed.";
    let again = || Exception::new(&INVALID_OPERATION_EXCEPTION, message);
    was_first.then_some(()).ok_or_else(again)
}

fn task_canceled() -> Exception {
    Exception::new(&TASK_CANCELED_EXCEPTION, "A task was canceled.")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TaskStatus {
    #[default]
    Created,
    WaitingForActivation,
    WaitingToRun,
    Running,
    WaitingForChildrenToComplete,
    RanToCompletion,
    Canceled,
    Faulted,
}

impl Text for TaskStatus {
    fn text(&self) -> String {
        format!("{self:?}")
    }
}
