//! C#'s `object`.

use std::any::{Any, TypeId};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// Any value but null. Clones are the same object.
#[derive(Clone)]
pub struct Object(Rc<Boxed>);

struct Boxed {
    value: Box<dyn Any>,
    /// A Rust type's name if it is boxed by value, and otherwise .NET's.
    name: &'static str,
    by_value: bool,
    text: BoxedText,
    equals: BoxedEquals,
    /// An enum's value as its underlying type.
    number: Option<Object>,
}

type BoxedText = Box<dyn Fn(&dyn Any) -> String>;

type BoxedEquals = Box<dyn Fn(&dyn Any, &dyn Any) -> bool>;

impl Object {
    /// Boxes a value. It equals the boxes of equal values of its type.
    pub fn new<T: Any + Text + PartialEq>(value: T) -> Self {
        let any: &dyn Any = &value;
        if let Some(object) = any.downcast_ref::<Self>() {
            return object.clone();
        }
        // `Equals`, unlike `==`, holds between two NaNs.
        let equals = |a: &T, b: &T| a == b || (a.ne(a) && b.ne(b) && a.text() == b.text());
        let name = std::any::type_name::<T>();
        match any.downcast_ref::<&str>() {
            Some(text) => Self::boxed(text.to_string(), name, true, String::clone, String::eq),
            None => Self::boxed(value, name, true, T::text, equals),
        }
    }

    /// Holds a value of any other type, with its class's name, `ToString` and `Equals`.
    pub fn with<T: Any>(
        value: T,
        name: &'static str,
        text: fn(&T) -> String,
        equals: fn(&T, &T) -> bool,
    ) -> Self {
        Self::boxed(value, name, false, text, equals)
    }

    /// Holds a value of a type parameter.
    pub fn of_any<T: Any>(value: T, text: fn(&T) -> String, equals: fn(&T, &T) -> bool) -> Self {
        let any: &dyn Any = &value;
        if let Some(object) = any.downcast_ref::<Self>() {
            return object.clone();
        }
        let name = short_type_name(std::any::type_name::<T>());
        Self::with(value, name, text, equals)
    }

    /// Something at the same address for every copy of this handle.
    pub fn identity(&self) -> &impl Sized {
        &*self.0
    }

    /// `new object()`.
    pub fn blank() -> Self {
        Self::with((), "Object", |()| "System.Object".into(), |(), ()| false)
    }

    fn boxed<T: Any>(
        value: T,
        name: &'static str,
        by_value: bool,
        text: impl Fn(&T) -> String + 'static,
        equals: impl Fn(&T, &T) -> bool + 'static,
    ) -> Self {
        Self(Rc::new(Boxed {
            value: Box::new(value),
            name,
            by_value,
            text: Box::new(move |any| any.downcast_ref().map(&text).unwrap_or_default()),
            equals: Box::new(move |a, b| {
                let both = a.downcast_ref().zip(b.downcast_ref());
                both.is_some_and(|(a, b)| equals(a, b))
            }),
            number: None,
        }))
    }

    /// Tells a new box of an enum how to find its number.
    pub fn numbered<T: Any, N: Any + Text + PartialEq>(mut self, number: fn(&T) -> N) -> Self {
        if let Some(boxed) = Rc::get_mut(&mut self.0) {
            boxed.number = boxed.value.downcast_ref().map(number).map(Self::new);
        }
        self
    }

    /// An enum's number, and anything else as it is.
    pub fn underlying(&self) -> Self {
        self.0.number.as_ref().unwrap_or(self).clone()
    }

    /// A clone of the contents, if they are a `T`.
    pub fn downcast<T: Any + Clone>(&self) -> Option<T> {
        let itself: &dyn Any = self;
        let found = self.0.value.downcast_ref().or(itself.downcast_ref());
        found.cloned()
    }

    pub fn is<T: Any>(&self) -> bool {
        self.0.value.is::<T>() || TypeId::of::<T>() == TypeId::of::<Self>()
    }

    /// `GetType().Name`.
    pub fn type_name(&self) -> String {
        if self.0.by_value {
            short_type_name(self.0.name).to_string()
        } else {
            self.0.name.to_string()
        }
    }

    /// `ReferenceEquals`. For what `with` holds, its `equals` stands for identity.
    pub fn same(a: &Self, b: &Self) -> bool {
        Rc::ptr_eq(&a.0, &b.0) || (!a.0.by_value && a == b)
    }
}

impl Default for Object {
    fn default() -> Self {
        Self::blank()
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || (self.0.equals)(&*self.0.value, &*other.0.value)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let kind = Any::type_id(&*self.0.value);
        kind.hash(state);
        // Equal values of other types may print differently, as 0 and -0 or 1.0 and 1.00 do.
        let printed_one_way = [
            TypeId::of::<String>(),
            TypeId::of::<char>(),
            TypeId::of::<u8>(),
            TypeId::of::<i16>(),
            TypeId::of::<u16>(),
            TypeId::of::<i32>(),
            TypeId::of::<u32>(),
            TypeId::of::<i64>(),
            TypeId::of::<u64>(),
        ];
        if printed_one_way.contains(&kind) {
            self.to_string().hash(state);
        }
    }
}

impl std::fmt::Display for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&(self.0.text)(&*self.0.value))
    }
}

impl std::fmt::Debug for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self}")
    }
}

impl Text for Object {
    fn text(&self) -> String {
        self.to_string()
    }
}

/// `typeof(T).Name`.
pub fn type_name_of<T: ?Sized>() -> String {
    short_type_name(std::any::type_name::<T>()).to_string()
}

fn short_type_name(rust: &str) -> &str {
    let rust = rust.trim_start_matches('&').trim_start_matches("dyn ");
    let (path, arguments) = rust.split_at(rust.find(['<', '>', ' ', ',']).unwrap_or(rust.len()));
    let is_wrapper = ["alloc::", "core::"].iter().any(|x| path.starts_with(x));
    match path.rsplit("::").next().unwrap_or(path) {
        _ if path.starts_with('(') => "ValueTuple",
        "Rc" | "Arc" | "Box" | "Cell" | "RefCell" | "Option" if is_wrapper => {
            short_type_name(&arguments[1..])
        }
        "Locked" if path.ends_with("dotnet::Locked") => short_type_name(&arguments[1..]),
        "bool" => "Boolean",
        "char" => "Char",
        "str" => "String",
        "i8" => "SByte",
        "u8" => "Byte",
        "i16" => "Int16",
        "u16" => "UInt16",
        "i32" | "usize" => "Int32",
        "u32" => "UInt32",
        "i64" => "Int64",
        "u64" => "UInt64",
        "isize" => "IntPtr",
        "f32" => "Single",
        "f64" => "Double",
        "BigInt" => "BigInteger",
        name => name,
    }
}

/// What `typeof` gives for a type parameter. `renamed` has the C# name of each Rust type whose own name differs.
pub fn type_name_among<T: ?Sized>(renamed: &[(&str, &str)]) -> String {
    let rust = type_name_of::<T>();
    let found = renamed.iter().find(|(name, _)| *name == rust);
    found.map_or(rust, |(_, name)| name.to_string())
}

/// A type, as far as its simple name tells it from others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type(String);

impl Type {
    pub fn named(name: &str) -> Self {
        Self(name.to_string())
    }

    pub fn simple_name(&self) -> &str {
        &self.0
    }
}
