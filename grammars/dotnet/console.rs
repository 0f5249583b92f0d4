//! Standard input, debug output and clocks.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The next line of standard input without its ending, or `None` at the end.
pub fn read_line() -> Option<String> {
    let line = std::io::stdin().lines().next()?;
    Some(line.expect("standard input is unreadable"))
}

/// Writes to standard error, in a debug build only.
pub fn debug_line(message: &str) {
    if cfg!(debug_assertions) {
        eprintln!("{message}");
    }
}

/// The time since this was first called.
pub fn uptime() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// A clock that can be stopped and started again.
#[derive(Clone, Debug, Default)]
pub struct Stopwatch {
    banked: Duration,
    started: Option<Instant>,
}

impl Stopwatch {
    pub fn start_new() -> Self {
        Self {
            banked: Duration::ZERO,
            started: Some(Instant::now()),
        }
    }

    pub fn start(&mut self) {
        self.started.get_or_insert_with(Instant::now);
    }

    pub fn stop(&mut self) {
        self.banked = self.elapsed();
        self.started = None;
    }

    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn restart(&mut self) {
        *self = Self::start_new();
    }

    pub fn is_running(&self) -> bool {
        self.started.is_some()
    }

    pub fn elapsed(&self) -> Duration {
        self.banked + self.started.map_or(Duration::ZERO, |start| start.elapsed())
    }
}
