//! `System.Threading.Channels`, for the tasks of one thread.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// A channel, which is also its own reader and writer. Clones are the same channel.
#[derive(Clone)]
pub struct Channel<T>(Rc<RefCell<ChannelState<T>>>);

struct ChannelState<T> {
    capacity: usize,
    items: VecDeque<T>,
    /// Set once it is completed, with the error that it was given, if any.
    ending: Option<Option<Exception>>,
    drained: Task<()>,
    readers: VecDeque<Task<T>>,
    writers: VecDeque<(T, Task<()>)>,
    watchers: Vec<Task<bool>>,
}

impl<T: Clone + 'static> Channel<T> {
    pub fn unbounded() -> Self {
        Self::bounded(usize::MAX)
    }

    pub fn bounded(capacity: usize) -> Self {
        Self(Rc::new(RefCell::new(ChannelState {
            capacity,
            items: VecDeque::new(),
            ending: None,
            drained: Task::unfinished(),
            readers: VecDeque::new(),
            writers: VecDeque::new(),
            watchers: Vec::new(),
        })))
    }

    pub fn queued(&self) -> usize {
        self.0.borrow().items.len()
    }

    pub fn completion(&self) -> Task<()> {
        self.0.borrow().drained.clone()
    }

    pub fn try_send(&self, item: T) -> bool {
        let mut state = self.0.borrow_mut();
        if state.ending.is_some() {
            return false;
        }
        if let Some(reader) = state.readers.pop_front() {
            return reader.succeed(item);
        }
        if state.items.len() >= state.capacity {
            return false;
        }
        state.items.push_back(item);
        for watcher in state.watchers.drain(..) {
            watcher.succeed(true);
        }
        true
    }

    pub fn send(&self, item: T) -> Task<()> {
        if self.try_send(item.clone()) {
            return Task::ready(());
        }
        let mut state = self.0.borrow_mut();
        if let Some(error) = &state.ending {
            return Task::failed(channel_closed(error.clone()));
        }
        let sent = Task::unfinished();
        state.writers.push_back((item, sent.clone()));
        sent
    }

    pub fn try_receive(&self) -> Option<T> {
        let mut state = self.0.borrow_mut();
        if let Some((item, sent)) = state.writers.pop_front() {
            state.items.push_back(item);
            sent.succeed(());
        }
        let item = state.items.pop_front();
        state.settle();
        item
    }

    pub fn peek_next(&self) -> Option<T> {
        self.0.borrow().items.front().cloned()
    }

    pub fn receive(&self) -> Task<T> {
        if let Some(item) = self.try_receive() {
            return Task::ready(item);
        }
        let (mut state, received) = (self.0.borrow_mut(), Task::unfinished());
        state.readers.push_back(received.clone());
        state.settle();
        received
    }

    /// Gives true once there is an item, or false if there will be no more.
    pub fn wait_to_receive(&self) -> Task<bool> {
        let mut state = self.0.borrow_mut();
        if !state.items.is_empty() || !state.writers.is_empty() {
            return Task::ready(true);
        }
        let watcher = Task::unfinished();
        state.watchers.push(watcher.clone());
        state.settle();
        watcher
    }

    pub fn wait_unless_canceled(&self, token: &CancellationToken) -> Task<bool> {
        if token.is_canceled() {
            let canceled = Task::unfinished();
            canceled.try_set_canceled();
            return canceled;
        }
        self.wait_to_receive().unless_canceled(token.clone())
    }

    pub fn receive_all(&self) -> AsyncSeq<T> {
        self.receive_while(Self::wait_to_receive)
    }

    pub fn receive_until(&self, token: CancellationToken) -> AsyncSeq<T> {
        self.receive_while(move |channel| channel.wait_unless_canceled(&token))
    }

    fn receive_while(&self, wait: impl Fn(&Self) -> Task<bool> + Clone + 'static) -> AsyncSeq<T> {
        let channel = self.clone();
        AsyncSeq::generate(move |out| {
            let (channel, wait) = (channel.clone(), wait.clone());
            async move {
                while wait(&channel).await? {
                    while let Some(item) = channel.try_receive() {
                        out.give(item).await;
                    }
                }
                Ok(())
            }
        })
    }

    /// Fails if it was already completed.
    pub fn complete(&self, error: Option<Exception>) -> Result<(), Exception> {
        let mut state = self.0.borrow_mut();
        if state.ending.is_some() {
            return Err(channel_closed(None));
        }
        for (_, sent) in state.writers.drain(..) {
            sent.try_set_exception(channel_closed(error.clone()));
        }
        state.ending = Some(error);
        state.settle();
        Ok(())
    }
}

impl<T> ChannelState<T> {
    /// Once it is completed and empty, tells everything that waits.
    fn settle(&mut self) {
        let Some(error) = self.ending.as_ref().filter(|_| self.items.is_empty()) else {
            return;
        };
        match error {
            Some(error) => self.drained.try_set_exception(error.clone()),
            None => self.drained.succeed(()),
        };
        for reader in self.readers.drain(..) {
            reader.try_set_exception(channel_closed(error.clone()));
        }
        for watcher in self.watchers.drain(..) {
            match error {
                Some(error) => watcher.try_set_exception(error.clone()),
                None => watcher.succeed(false),
            };
        }
    }
}

fn channel_closed(cause: Option<Exception>) -> Exception {
    Exception::new(&CHANNEL_CLOSED_EXCEPTION, "The channel has been closed.").with_inner(cause)
}
