//! What C# has in the language itself.

/// Stands for a type that has no translation yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Untranslated;

/// A `try` block: runs it as far as its first error.
pub fn attempt<T>(body: impl FnOnce() -> Result<T, Exception>) -> Result<T, Exception> {
    body()
}

/// `&` of two `bool?`.
pub fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    match (a, b) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => a.and(b),
    }
}

/// `|` of two `bool?`.
pub fn either(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    match (a, b) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        _ => a.and(b),
    }
}

/// An enum's name for the value, or else the number.
pub fn case_text(value: i128, cases: &[(&str, i128)]) -> String {
    let named = cases.iter().find(|(_, number)| *number == value);
    named.map_or_else(|| value.to_string(), |(name, _)| name.to_string())
}

/// The same for `[Flags]`, where names combine. The cases are in ascending order.
pub fn flags_text(value: i128, cases: &[(&str, i128)]) -> String {
    let mut rest = value;
    let mut names = Vec::new();
    for &(name, bits) in cases.iter().rev() {
        if bits != 0 && rest & bits == bits {
            rest &= !bits;
            names.insert(0, name);
        }
    }
    if rest != 0 || names.is_empty() {
        return case_text(value, cases);
    }
    names.join(", ")
}

/// What generic code knows of an enum.
pub trait Cases: Copy + std::fmt::Display + 'static {
    const CASES: &'static [Self];

    fn case_number(self) -> i64;

    fn from_case_number(number: i64) -> Self;
}

/// The number that `Enum.Parse` reads: of a name, of names joined by commas, or of digits.
pub fn parse_enum<T: Copy + std::fmt::Display>(
    text: &str,
    cases: &[T],
    number: impl Fn(T) -> i64,
    ignores_case: bool,
) -> Result<i64, Exception> {
    if let Ok(value) = text.trim().parse() {
        return Ok(value);
    }
    text.split(',').try_fold(0, |bits, name| {
        let is_named = |case: &&T| {
            let own = case.to_string();
            own == name.trim() || (ignores_case && own.eq_ignore_ascii_case(name.trim()))
        };
        let message = || format!("Requested value '{text}' was not found.");
        let found = cases.iter().find(is_named);
        let case = found.ok_or_else(|| Exception::new(&ARGUMENT_EXCEPTION, message()))?;
        Ok(bits | number(*case))
    })
}

/// The value, if the type parameter `T` stands for its type `A`.
pub fn if_same_type<A: 'static, T: 'static>(mut value: Option<A>) -> Option<T> {
    let any: &mut dyn std::any::Any = &mut value;
    any.downcast_mut::<Option<T>>()?.take()
}
