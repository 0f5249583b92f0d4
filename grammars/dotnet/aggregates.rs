//! The exceptions that hold more than a message.

pub fn aggregate_of(faults: &[Exception]) -> Exception {
    aggregate_saying("One or more errors occurred.", faults.to_vec())
}

pub fn aggregate_saying(message: &str, faults: impl IntoIterator<Item = Exception>) -> Exception {
    let faults = Vec::from_iter(faults);
    Exception::new(
        &AGGREGATE_EXCEPTION,
        message.to_owned() + &details_of(&faults),
    )
    .with_inner(faults.first().cloned())
    .derive(&AGGREGATE_EXCEPTION, faults)
}

fn details_of(faults: &[Exception]) -> String {
    String::from_iter(faults.iter().flat_map(|each| [" (", each.message(), ")"]))
}

/// An `AggregateException`'s `InnerExceptions`.
pub fn inner_exceptions(aggregate: &Exception) -> Vec<Exception> {
    let mut payloads = aggregate.0.payloads.iter();
    let faults = payloads.find_map(|payload| payload.downcast_ref().cloned());
    faults.unwrap_or_default()
}

/// `Flatten`, which goes breadth first.
pub fn flat_aggregate(aggregate: &Exception) -> Exception {
    let own = inner_exceptions(aggregate);
    let message = aggregate.message().strip_suffix(&details_of(&own));
    let (mut waiting, mut faults) = (std::collections::VecDeque::from(own), Vec::new());
    while let Some(fault) = waiting.pop_front() {
        if fault.is(&AGGREGATE_EXCEPTION) {
            waiting.extend(inner_exceptions(&fault));
        } else {
            faults.push(fault);
        }
    }
    aggregate_saying(message.unwrap_or(aggregate.message()), faults)
}

/// An `ObjectDisposedException`'s `ObjectName`, with which its message ends.
pub fn disposed_name(exception: &Exception) -> String {
    let parts = exception.message().rsplit_once("\nObject name: '");
    let name = parts.and_then(|(_, name)| name.strip_suffix("'."));
    name.unwrap_or_default().to_string()
}

/// Fails with those of an `AggregateException`'s inner exceptions that are not handled.
pub fn handle_inner(
    all: &Exception,
    mut is_handled: impl FnMut(Exception) -> bool,
) -> Result<(), Exception> {
    let mut rest = inner_exceptions(all);
    rest.retain(|each| !is_handled(each.clone()));
    if rest.is_empty() {
        return Ok(());
    }
    Err(aggregate_saying(all.message(), rest))
}

/// The innermost cause, or else the first `AggregateException` that has several.
pub fn base_exception(outer: &Exception) -> Exception {
    let has_several = outer.is(&AGGREGATE_EXCEPTION) && inner_exceptions(outer).len() > 1;
    match outer.inner() {
        Some(inner) if !has_several => base_exception(&inner),
        _ => outer.clone(),
    }
}
