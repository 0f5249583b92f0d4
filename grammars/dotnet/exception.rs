//! Exceptions as values, and unwinding where a `Result` cannot be returned.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Arc;

/// An exception class.
pub struct Kind {
    pub name: &'static str,
    pub full_name: &'static str,
    pub base: Option<&'static Kind>,
}

/// A thrown object.
#[derive(Clone)]
pub struct Exception(Arc<Thrown>);

#[derive(Clone)]
struct Thrown {
    kind: &'static Kind,
    message: String,
    inner: Option<Exception>,
    parameter: Option<String>,
    payloads: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Exception {
    pub fn new(kind: &'static Kind, message: impl Into<String>) -> Self {
        Self(Arc::new(Thrown {
            kind,
            message: message.into(),
            inner: None,
            parameter: None,
            payloads: Vec::new(),
        }))
    }

    pub fn with_inner(mut self, inner: Option<Exception>) -> Self {
        Arc::make_mut(&mut self.0).inner = inner;
        self
    }

    /// Sets `ParamName`, with which the message then ends.
    pub fn with_parameter(mut self, parameter: Option<String>) -> Self {
        let thrown = Arc::make_mut(&mut self.0);
        if let Some(name) = parameter.as_ref().filter(|name| !name.is_empty()) {
            let ending = format!(" (Parameter '{name}')");
            if !thrown.message.contains(&ending) {
                thrown.message += &ending;
            }
        }
        thrown.parameter = parameter;
        self
    }

    /// Becomes a subclass, whose own fields are `data`.
    pub fn derive<T: Send + Sync + 'static>(mut self, kind: &'static Kind, data: T) -> Self {
        let thrown = Arc::make_mut(&mut self.0);
        thrown.kind = kind;
        thrown.payloads.push(Arc::new(data));
        self
    }

    /// As `derive`, for fields that only this thread can read.
    pub fn derive_local<T: 'static>(self, kind: &'static Kind, data: T) -> Self {
        let ticket = PayloadTicket(Box::new(0));
        LOCAL_PAYLOADS.with_borrow_mut(|all| all.insert(address(&*ticket.0), Rc::new(data)));
        self.derive(kind, ticket)
    }

    /// The fields of one of its classes.
    pub fn data<T: Clone + 'static>(&self) -> T {
        let found = self.0.payloads.iter().rev().find_map(|payload| {
            let Some(PayloadTicket(key)) = payload.downcast_ref() else {
                return payload.downcast_ref().cloned();
            };
            let local = LOCAL_PAYLOADS.with_borrow(|all| all.get(&address(&**key)).cloned())?;
            local.downcast_ref().cloned()
        });
        found.expect("the exception is of another class, or its fields belong to another thread")
    }

    /// Whether it is of this class or a subclass.
    pub fn is(&self, kind: &Kind) -> bool {
        std::iter::successors(Some(self.0.kind), |each| each.base)
            .any(|each| each.full_name == kind.full_name)
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn inner(&self) -> Option<Exception> {
        self.0.inner.clone()
    }

    /// The library's own exceptions name it only in their message.
    pub fn parameter(&self) -> Option<String> {
        self.0.parameter.clone().or_else(|| {
            let (_, rest) = self.0.message.split_once(" (Parameter '")?;
            Some(rest.split_once('\'')?.0.to_string())
        })
    }

    pub fn type_name(&self) -> &'static str {
        self.0.kind.name
    }

    pub fn full_type_name(&self) -> &'static str {
        self.0.kind.full_name
    }

    /// Unwinds to the nearest `catching`, or panics if there is none.
    #[track_caller]
    pub fn raise(self) -> ! {
        if IS_CATCHING.get() {
            resume_unwind(Box::new(self));
        }
        panic!("Unhandled exception. {self}")
    }
}

impl std::fmt::Display for Exception {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}: {}", self.0.kind.full_name, self.0.message)
    }
}

impl std::fmt::Debug for Exception {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for Exception {}

/// By identity, as in .NET.
impl PartialEq for Exception {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Text for Exception {
    fn text(&self) -> String {
        self.to_string()
    }
}

thread_local! {
    static LOCAL_PAYLOADS: RefCell<BTreeMap<usize, Rc<dyn Any>>> = RefCell::default();
}

/// Stands for an entry of `LOCAL_PAYLOADS`, whose key is the box's address.
struct PayloadTicket(Box<u8>);

impl Drop for PayloadTicket {
    fn drop(&mut self) {
        let _ = LOCAL_PAYLOADS.try_with(|all| all.borrow_mut().remove(&address(&*self.0)));
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `body`, catching what it raises. Other panics pass through.
pub fn catching<T>(body: impl FnOnce() -> T) -> Result<T, Exception> {
    let was_catching = IS_CATCHING.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(body));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|payload| match payload.downcast() {
        Ok(exception) => *exception,
        Err(other) => resume_unwind(other),
    })
}

/// The items, ending with the exception if making one raises it.
pub fn caught<I: IntoIterator>(items: I) -> impl Iterator<Item = Result<I::Item, Exception>> {
    let mut rest = Some(items.into_iter());
    std::iter::from_fn(move || {
        let next = catching(|| rest.as_mut()?.next()).transpose();
        if !matches!(next, Some(Ok(_))) {
            rest = None;
        }
        next
    })
}

#[track_caller]
pub fn or_raise<T>(result: Result<T, Exception>) -> T {
    match result {
        Ok(value) => value,
        Err(exception) => exception.raise(),
    }
}

pub fn overflow() -> Exception {
    let message = "Arithmetic operation resulted in an overflow.";
    Exception::new(&OVERFLOW_EXCEPTION, message)
}

pub fn null_reference() -> Exception {
    let message = "Object reference not set to an instance of an object.";
    Exception::new(&NULL_REFERENCE_EXCEPTION, message)
}

pub fn null_argument(parameter: &str) -> Exception {
    Exception::new(&ARGUMENT_NULL_EXCEPTION, "Value cannot be null.")
        .with_parameter(Some(parameter.to_string()))
}

pub fn invalid_cast() -> Exception {
    Exception::new(&INVALID_CAST_EXCEPTION, "Specified cast is not valid.")
}

pub fn no_value() -> Exception {
    let message = "Nullable object must have a value.";
    Exception::new(&INVALID_OPERATION_EXCEPTION, message)
}

pub fn index_out_of_range() -> Exception {
    let message = "Index was outside the bounds of the array.";
    Exception::new(&INDEX_OUT_OF_RANGE_EXCEPTION, message)
}

/// An integer whose division can fail.
pub trait Divisible: Copy + Default + PartialEq {
    fn checked_div_rem(a: Self, b: Self) -> Option<(Self, Self)>;
}

macro_rules! divisible_integers {
    ($($type:ty),*) => {$(
        impl Divisible for $type {
            fn checked_div_rem(a: Self, b: Self) -> Option<(Self, Self)> {
                a.checked_div(b).zip(a.checked_rem(b))
            }
        }
    )*};
}

divisible_integers! { i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize }

fn long_division<T: Divisible>(a: T, b: T) -> Result<(T, T), Exception> {
    if b == T::default() {
        let message = "Attempted to divide by zero.";
        return Err(Exception::new(&DIVIDE_BY_ZERO_EXCEPTION, message));
    }
    T::checked_div_rem(a, b).ok_or_else(overflow)
}

/// `a / b`.
pub fn quotient<T: Divisible>(a: T, b: T) -> Result<T, Exception> {
    Ok(long_division(a, b)?.0)
}

/// `a % b`.
pub fn remainder<T: Divisible>(a: T, b: T) -> Result<T, Exception> {
    Ok(long_division(a, b)?.1)
}

/// The index, if an array of that length has it.
pub fn checked_index(index: i64, len: usize) -> Result<usize, Exception> {
    let within = usize::try_from(index).ok().filter(|index| *index < len);
    within.ok_or_else(index_out_of_range)
}

/// A `checked` cast to an integer.
pub fn checked_from_float<T: TryFrom<i128>>(value: f64) -> Result<T, Exception> {
    let whole = T::try_from(value as i128).ok();
    let fits = value.abs() < i128::MAX as f64;
    whole.filter(|_| fits).ok_or_else(overflow)
}

/// A `FileNotFoundException`'s `FileName`, which the library's own give in their message.
pub fn missing_file(error: &Exception) -> Option<String> {
    let mut payloads = error.0.payloads.iter();
    let given = payloads.find_map(|payload| payload.downcast_ref::<String>());
    let quoted = || {
        let rest = error.message().strip_prefix("Could not find file '")?;
        Some(rest.strip_suffix("'.")?.to_string())
    };
    given.cloned().or_else(quoted)
}
