//! Lazy sequences, and iterator methods written as futures.

use std::cell::{Cell, RefCell};
use std::future::Future;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// An `IEnumerable<T>` whose items are made anew each time it is enumerated.
pub struct Seq<T>(Option<Rc<dyn Fn() -> Enumerator<T>>>);

impl<T: 'static> Seq<T> {
    pub fn new<I>(items: impl Fn() -> I + 'static) -> Self
    where
        I: IntoIterator<Item = T, IntoIter: 'static>,
    {
        Self(Some(Rc::new(move || Enumerator::new(items()))))
    }

    /// An iterator method, whose `yield return x` is `out.give(x).await`.
    pub fn generate<F>(body: impl Fn(Yielder<T>) -> F + 'static) -> Self
    where
        F: Future<Output = ()> + 'static,
    {
        Self(Some(Rc::new(move || Enumerator::generate(&body))))
    }
}

impl<T> Seq<T> {
    pub fn iter(&self) -> Enumerator<T> {
        self.0.as_ref().map(|start| start()).unwrap_or_default()
    }
}

impl<T> Clone for Seq<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Seq<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// It shows no items, because making them may have effects or never end.
impl<T> std::fmt::Debug for Seq<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Seq(..)")
    }
}

impl<T: Clone + 'static> From<Vec<T>> for Seq<T> {
    fn from(items: Vec<T>) -> Self {
        let items: Rc<[T]> = items.into();
        Self::new(move || {
            let items = Rc::clone(&items);
            (0..items.len()).map(move |index| items[index].clone())
        })
    }
}

impl<T: Clone + 'static> FromIterator<T> for Seq<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::from(Vec::from_iter(items))
    }
}

impl<T> IntoIterator for Seq<T> {
    type Item = T;

    type IntoIter = Enumerator<T>;

    fn into_iter(self) -> Enumerator<T> {
        self.iter()
    }
}

impl<T> IntoIterator for &Seq<T> {
    type Item = T;

    type IntoIter = Enumerator<T>;

    fn into_iter(self) -> Enumerator<T> {
        self.iter()
    }
}

/// An `IEnumerator<T>`. Clones share one position, and dropping the last of them disposes of it.
pub struct Enumerator<T>(Rc<Enumeration<T>>);

struct Enumeration<T> {
    rest: Cell<Option<Box<dyn Iterator<Item = T>>>>,
    current: RefCell<Option<T>>,
}

impl<T: 'static> Enumerator<T> {
    pub fn new(items: impl IntoIterator<Item = T, IntoIter: 'static>) -> Self {
        let enumerator = Self::default();
        enumerator.0.rest.set(Some(Box::new(items.into_iter())));
        enumerator
    }

    /// An iterator method, whose `yield return x` is `out.give(x).await`.
    pub fn generate<F>(body: impl FnOnce(Yielder<T>) -> F) -> Self
    where
        F: Future<Output = ()> + 'static,
    {
        let handover = Rc::new(Handover {
            item: Cell::new(None),
            is_guarded: Cell::new(false),
            is_disposed: Cell::new(false),
        });
        let body = Box::pin(body(Yielder(Rc::clone(&handover))));
        Self::new(Generator { body, handover })
    }

    /// An enumerator of the program's own. It is disposed of at its end, if not before.
    pub fn stepping(
        mut move_next: impl FnMut() -> bool + 'static,
        mut current: impl FnMut() -> T + 'static,
        dispose: impl FnMut() + 'static,
    ) -> Self {
        let disposal = Disposal(dispose);
        Self::new(std::iter::from_fn(move || {
            let _ = &disposal;
            move_next().then(&mut current)
        }))
    }
}

struct Disposal<F: FnMut()>(F);

impl<F: FnMut()> Drop for Disposal<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

impl<T> Enumerator<T> {
    pub fn move_next(&mut self) -> bool {
        let Some(item) = self.next() else {
            return false;
        };
        self.0.current.replace(Some(item));
        true
    }

    /// The item of the last `move_next` that found one.
    #[track_caller]
    pub fn current(&self) -> T
    where
        T: Clone,
    {
        or_raise(self.0.current.borrow().clone().ok_or_else(|| {
            let message = "Enumeration has not started. Call MoveNext.";
            Exception::new(&INVALID_OPERATION_EXCEPTION, message)
        }))
    }

    pub fn dispose(&mut self) {
        self.0.rest.set(None);
    }
}

impl<T> Iterator for Enumerator<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        // The source is put back only if it gives an item, so its end and an exception are both final.
        let mut rest = self.0.rest.take()?;
        let item = rest.next()?;
        self.0.rest.set(Some(rest));
        Some(item)
    }
}

impl<T> Clone for Enumerator<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> Default for Enumerator<T> {
    fn default() -> Self {
        Self(Rc::new(Enumeration {
            rest: Cell::new(None),
            current: RefCell::new(None),
        }))
    }
}

impl<T> std::fmt::Debug for Enumerator<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Enumerator(..)")
    }
}

/// What an iterator method yields through.
pub struct Yielder<T>(Rc<Handover<T>>);

struct Handover<T> {
    item: Cell<Option<T>>,
    /// The method is paused in a `try` that has a `finally`.
    is_guarded: Cell<bool>,
    is_disposed: Cell<bool>,
}

impl<T> Yielder<T> {
    /// `yield return item`.
    pub async fn give(&self, item: T) {
        self.0.item.set(Some(item));
        let mut states = [Poll::Pending].into_iter();
        std::future::poll_fn(|_| states.next().unwrap_or(Poll::Ready(()))).await;
    }

    /// `yield return item` inside `try`. False means: run the `finally` blocks and return.
    pub async fn give_guarded(&self, item: T) -> bool {
        self.0.is_guarded.set(true);
        self.give(item).await;
        self.0.is_guarded.set(false);
        !self.0.is_disposed.get()
    }
}

struct Generator<T> {
    body: Pin<Box<dyn Future<Output = ()>>>,
    handover: Rc<Handover<T>>,
}

impl<T> Iterator for Generator<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let mut context = Context::from_waker(Waker::noop());
        let is_paused = self.body.as_mut().poll(&mut context).is_pending();
        let item = self.handover.item.take();
        is_paused.then(|| item.expect("an iterator method awaits only its `Yielder`"))
    }
}

impl<T> Drop for Generator<T> {
    fn drop(&mut self) {
        if self.handover.is_guarded.get() {
            self.handover.is_disposed.set(true);
            self.next();
        }
    }
}

pub type AsyncBody = Pin<Box<dyn Future<Output = Result<(), Exception>>>>;

/// An `IAsyncEnumerable<T>`.
pub struct AsyncSeq<T>(Rc<dyn Fn(Yielder<T>) -> AsyncBody>);

impl<T: 'static> AsyncSeq<T> {
    /// An async iterator method, whose `yield return x` is `out.give(x).await`.
    pub fn generate<F>(body: impl Fn(Yielder<T>) -> F + 'static) -> Self
    where
        F: Future<Output = Result<(), Exception>> + 'static,
    {
        Self(Rc::new(move |out| Box::pin(body(out))))
    }

    pub fn async_enumerator(&self) -> AsyncEnumerator<T> {
        let handover = Rc::new(Handover {
            item: Cell::new(None),
            is_guarded: Cell::new(false),
            is_disposed: Cell::new(false),
        });
        let body = self.0(Yielder(Rc::clone(&handover)));
        AsyncEnumerator {
            body: Rc::new(Cell::new(Some(body))),
            current: Rc::default(),
            handover,
        }
    }
}

impl<T> Clone for AsyncSeq<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

/// An `IAsyncEnumerator<T>`. Clones share one position.
#[derive(Clone)]
pub struct AsyncEnumerator<T> {
    body: Rc<Cell<Option<AsyncBody>>>,
    current: Rc<RefCell<Option<T>>>,
    handover: Rc<Handover<T>>,
}

impl<T: Clone + 'static> AsyncEnumerator<T> {
    pub fn move_next_async(&self) -> Task<bool> {
        let this = self.clone();
        Task::start(async move {
            let Some(mut body) = this.body.take() else {
                return Ok(false);
            };
            let item = std::future::poll_fn(|context| match body.as_mut().poll(context) {
                Poll::Ready(end) => Poll::Ready(end.map(|()| None)),
                Poll::Pending => match this.handover.item.take() {
                    None => Poll::Pending,
                    item => Poll::Ready(Ok(item)),
                },
            })
            .await?;
            let goes_on = item.is_some();
            this.body.set(goes_on.then_some(body));
            this.current.replace(item);
            Ok(goes_on)
        })
    }

    pub fn current(&self) -> T {
        let current = self.current.borrow().clone();
        current.expect("the enumerator is at no item")
    }

    /// Runs the `finally` blocks that the method is paused in.
    pub fn dispose_async(&self) -> Task<()> {
        self.handover.is_disposed.set(true);
        match self.body.take() {
            Some(body) if self.handover.is_guarded.get() => Task::start(body),
            _ => Task::ready(()),
        }
    }
}
