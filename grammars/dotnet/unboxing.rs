//! `Convert`'s methods on an `object`, which go by the type of what it holds.

fn unconvertible(value: &Object, target: &str) -> Exception {
    let message = format!("Invalid cast from '{}' to '{target}'.", value.type_name());
    Exception::new(&INVALID_CAST_EXCEPTION, message)
}

fn boxed_float(value: &Object) -> Option<f64> {
    value.downcast().or(value.downcast::<f32>().map(f64::from))
}

/// The digits of an integer, a decimal or a `bool`.
fn boxed_digits(value: &Object, target: &str) -> Result<String, Exception> {
    match value.type_name().as_str() {
        "Boolean" => Ok(u8::from(value.downcast() == Some(true)).to_string()),
        "SByte" | "Byte" | "Int16" | "UInt16" | "Int32" | "UInt32" | "Int64" | "UInt64"
        | "Decimal" => Ok(value.to_string()),
        _ => Err(unconvertible(value, target)),
    }
}

pub fn object_to_whole<T: Whole + Parse>(value: Option<Object>) -> Result<T, Exception> {
    let Some(value) = value.as_ref().map(Object::underlying) else {
        return narrow(0_i128);
    };
    if let Some(text) = value.downcast::<String>() {
        return parse(&text);
    }
    if let Some(unit) = value.downcast::<char>() {
        return narrow(i128::from(unit as u16));
    }
    if let Some(float) = boxed_float(&value) {
        return checked_round_to(float);
    }
    let digits = boxed_digits(&value, &type_name_of::<T>())?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let (whole, fraction) = (
        whole.parse::<i128>().unwrap_or(0),
        fraction.trim_end_matches('0'),
    );
    let rounds_away = fraction > "5" || (fraction == "5" && whole % 2 != 0);
    let step = if digits.starts_with('-') { -1 } else { 1 };
    narrow(whole + step * i128::from(rounds_away))
}

/// To a `float`, `double` or `decimal`.
pub fn object_to_real<T: Parse>(
    value: Option<Object>,
    from_float: impl Fn(f64) -> Result<T, Exception>,
) -> Result<T, Exception> {
    let Some(value) = value.as_ref().map(Object::underlying) else {
        return parse("0");
    };
    if let Some(text) = value.downcast::<String>() {
        return parse(&text);
    }
    let target = type_name_of::<T>();
    match boxed_float(&value) {
        // A `float` gives a decimal its own seven digits.
        Some(float) if value.is::<f32>() && target == "Decimal" => {
            from_float(format!("{float:.6e}").parse().unwrap_or(float))
        }
        Some(float) => from_float(float),
        None => parse(&boxed_digits(&value, &target)?),
    }
}

pub fn object_to_bool(value: Option<Object>) -> Result<bool, Exception> {
    let Some(value) = value.as_ref().map(Object::underlying) else {
        return Ok(false);
    };
    match (value.downcast::<String>(), boxed_float(&value)) {
        (Some(text), _) => checked_parse_bool(&text),
        (_, Some(float)) => Ok(float != 0.0),
        _ => Ok(boxed_digits(&value, "Boolean")?.contains(|c| matches!(c, '1'..='9'))),
    }
}

pub fn change_type(value: Object, target: &Type) -> Result<Object, Exception> {
    let given = Some(value.clone());
    match target.simple_name() {
        name if name == value.type_name() || name == "Object" => Ok(value),
        "String" => Ok(Object::new(value.to_string())),
        "Boolean" => object_to_bool(given).map(Object::new),
        "SByte" => object_to_whole::<i8>(given).map(Object::new),
        "Byte" => object_to_whole::<u8>(given).map(Object::new),
        "Int16" => object_to_whole::<i16>(given).map(Object::new),
        "UInt16" => object_to_whole::<u16>(given).map(Object::new),
        "Int32" => object_to_whole::<i32>(given).map(Object::new),
        "UInt32" => object_to_whole::<u32>(given).map(Object::new),
        "Int64" => object_to_whole::<i64>(given).map(Object::new),
        "UInt64" => object_to_whole::<u64>(given).map(Object::new),
        "Single" => object_to_real(given, |x| Ok(x as f32)).map(Object::new),
        "Double" => object_to_real(given, Ok).map(Object::new),
        name => Err(unconvertible(&value, name)),
    }
}
