//! C#'s `lock` and `Monitor`. A gate is known by its address.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

struct Gates {
    /// The thread that holds each gate, and how often it has entered.
    owners: BTreeMap<usize, (ThreadId, usize)>,
    /// Those who wait for a pulse, in the order in which they came.
    waiters: Vec<(usize, ThreadId)>,
}

static GATES: Mutex<Gates> = Mutex::new(Gates {
    owners: BTreeMap::new(),
    waiters: Vec::new(),
});

static GATES_CHANGED: Condvar = Condvar::new();

/// Blocks while `is_shut` holds, for no longer than the time unless that is negative.
fn gates_after(milliseconds: i32, is_shut: impl Fn(&Gates) -> bool) -> MutexGuard<'static, Gates> {
    let (started, mut gates) = (Instant::now(), unpoisoned(&GATES));
    let limit = u64::try_from(milliseconds).map_or(Duration::MAX, Duration::from_millis);
    while is_shut(&gates) && started.elapsed() < limit {
        let woken = GATES_CHANGED.wait_timeout(gates, limit.saturating_sub(started.elapsed()));
        gates = woken.unwrap_or_else(PoisonError::into_inner).0;
    }
    gates
}

/// Says whether the thread got in before the time ran out.
pub fn enter_gate(gate: usize, milliseconds: i32) -> bool {
    let thread = std::thread::current().id();
    let is_shut = |gates: &Gates| gates.owners.get(&gate).is_some_and(|held| held.0 != thread);
    let mut gates = gates_after(milliseconds, is_shut);
    let (owner, depth) = gates.owners.entry(gate).or_insert((thread, 0));
    *depth += usize::from(*owner == thread);
    *owner == thread
}

pub fn holds_gate(gate: usize) -> bool {
    let held = unpoisoned(&GATES).owners.get(&gate).copied();
    held.is_some_and(|(owner, _)| owner == std::thread::current().id())
}

#[track_caller]
fn gates_holding(gate: usize) -> MutexGuard<'static, Gates> {
    assert!(holds_gate(gate), "the thread does not hold the lock");
    unpoisoned(&GATES)
}

#[track_caller]
pub fn exit_gate(gate: usize) {
    let mut gates = gates_holding(gate);
    match gates.owners.get_mut(&gate) {
        Some((_, depth)) if *depth > 1 => *depth -= 1,
        _ => {
            gates.owners.remove(&gate);
            GATES_CHANGED.notify_all();
        }
    }
}

/// Gives the gate up until a pulse, and says whether one came in time.
#[track_caller]
pub fn wait_at_gate(gate: usize, milliseconds: i32) -> bool {
    let (waiter, mut gates) = ((gate, std::thread::current().id()), gates_holding(gate));
    let held = gates.owners.remove(&gate);
    gates.waiters.push(waiter);
    GATES_CHANGED.notify_all();
    drop(gates);
    let mut gates = gates_after(milliseconds, |gates| gates.waiters.contains(&waiter));
    let was_pulsed = !gates.waiters.contains(&waiter);
    gates.waiters.retain(|each| *each != waiter);
    drop(gates);
    let mut gates = gates_after(-1, |gates| gates.owners.contains_key(&gate));
    gates.owners.extend(held.map(|held| (gate, held)));
    was_pulsed
}

/// Wakes the `count` threads that have waited longest.
#[track_caller]
pub fn pulse_gate(gate: usize, mut count: usize) {
    gates_holding(gate).waiters.retain(|waiter| {
        let wakes = waiter.0 == gate && count > 0;
        count -= usize::from(wakes);
        !wakes
    });
    GATES_CHANGED.notify_all();
}

/// Holds a gate until it is dropped.
#[must_use]
pub struct Guard(usize);

/// C#'s `lock`, which a thread may enter again.
pub fn lock<T: ?Sized>(gate: &T) -> Guard {
    enter_gate(address(gate), -1);
    Guard(address(gate))
}

impl Drop for Guard {
    fn drop(&mut self) {
        exit_gate(self.0);
    }
}
