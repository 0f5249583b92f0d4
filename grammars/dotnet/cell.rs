//! Shared state: cells and statics.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{
    Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError,
};

pub trait Snapshot<T> {
    /// A clone of the contents, with the borrow ended.
    fn snapshot(&self) -> T;
}

impl<T: Clone> Snapshot<T> for RefCell<T> {
    fn snapshot(&self) -> T {
        self.borrow().clone()
    }
}

pub trait LendCell<T: Copy> {
    /// The contents as a place. They are stored back when the loan ends.
    fn lend_mut(&self) -> Loan<'_, T>;
}

impl<T: Copy> LendCell<T> for std::cell::Cell<T> {
    fn lend_mut(&self) -> Loan<'_, T> {
        Loan(self, self.get())
    }
}

pub struct Loan<'a, T: Copy>(&'a std::cell::Cell<T>, T);

impl<T: Copy> std::ops::Deref for Loan<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.1
    }
}

impl<T: Copy> std::ops::DerefMut for Loan<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

impl<T: Copy> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

/// A cell that threads can share.
#[derive(Debug, Default)]
pub struct Locked<T: ?Sized>(RwLock<T>);

impl<T> Locked<T> {
    pub const fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub fn set(&self, value: T) {
        self.replace(value);
    }

    pub fn replace(&self, value: T) -> T {
        std::mem::replace(&mut self.borrow_mut(), value)
    }
}

impl<T: Clone> Locked<T> {
    pub fn get(&self) -> T {
        self.borrow().clone()
    }

    pub fn snapshot(&self) -> T {
        self.borrow().clone()
    }
}

impl<T: ?Sized> Locked<T> {
    pub fn borrow(&self) -> RwLockReadGuard<'_, T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn borrow_mut(&self) -> RwLockWriteGuard<'_, T> {
        // A queued writer would block a thread's second read, so writers retry instead.
        let mut attempts = 0_u64;
        loop {
            match self.0.try_write() {
                Ok(guard) => return guard,
                Err(TryLockError::Poisoned(error)) => return error.into_inner(),
                Err(_) if attempts < 100 => std::thread::yield_now(),
                Err(_) => std::thread::sleep(std::time::Duration::from_micros(50)),
            }
            attempts += 1;
        }
    }
}

impl<T: Clone> Clone for Locked<T> {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

/// By identity, as .NET compares arrays and lists.
impl<T> PartialEq for Locked<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl<T> Eq for Locked<T> {}

impl<T> std::hash::Hash for Locked<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl<T: Text + ?Sized> Text for Locked<T> {
    fn text(&self) -> String {
        T::text(&self.borrow())
    }
}

/// A static: one value for each thread and closure, and so for each type argument.
pub fn global<T: 'static>(init: impl FnOnce() -> T + 'static) -> &'static T {
    thread_local! {
        static VALUES: RefCell<BTreeMap<TypeId, &'static dyn Any>> = RefCell::default();
    }
    let key = Any::type_id(&init);
    let known = VALUES.with_borrow(|values| values.get(&key).copied());
    let value = known.unwrap_or_else(|| {
        let made: &'static dyn Any = Box::leak(Box::new(init()));
        VALUES.with_borrow_mut(|values| *values.entry(key).or_insert(made))
    });
    value.downcast_ref().expect("a closure has one result type")
}

/// True once for each closure: the guard of a static constructor.
pub fn first_time(marker: impl Fn() + 'static) -> bool {
    static SEEN: Mutex<BTreeSet<TypeId>> = Mutex::new(BTreeSet::new());
    unpoisoned(&SEEN).insert(Any::type_id(&marker))
}

/// True once for each thread and closure, to suit statics made by `global`.
pub fn first_time_on_thread(_marker: impl Fn() + 'static) -> bool {
    global(|| std::cell::Cell::new(true)).replace(false)
}

fn unpoisoned<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes the `out` argument of a `Try` method, and says whether there was a value.
pub fn fill<T: Default>(target: &mut T, found: Option<T>) -> bool {
    let is_found = found.is_some();
    *target = found.unwrap_or_default();
    is_found
}

/// As `fill`, for an argument that may be null.
pub fn fill_option<T>(target: &mut Option<T>, found: Option<T>) -> bool {
    *target = found;
    target.is_some()
}

/// Whether generic code was given the default of a primitive type.
pub fn is_zero<T: Any>(value: &T) -> bool {
    let value: &dyn Any = value;
    macro_rules! of {
        ($($kind:ty),*) => { $(value.downcast_ref() == Some(&<$kind>::default()))||* };
    }
    of!(
        bool, char, i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, f32, f64
    )
}

/// An object's identity.
pub fn address<T: ?Sized>(value: &T) -> usize {
    std::ptr::from_ref(value).addr()
}
