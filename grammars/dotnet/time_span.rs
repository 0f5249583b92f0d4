//! Durations and times of day, in ticks of 100 nanoseconds.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeSpan {
    pub ticks: i64,
}

impl TimeSpan {
    pub const ZERO: Self = Self::from_ticks(0);
    pub const MILLISECOND: Self = Self::from_ticks(10_000);
    pub const SECOND: Self = Self::from_ticks(10_000_000);
    pub const MINUTE: Self = Self::from_ticks(600_000_000);
    pub const HOUR: Self = Self::from_ticks(36_000_000_000);
    pub const DAY: Self = Self::from_ticks(864_000_000_000);

    pub const fn from_ticks(ticks: i64) -> Self {
        Self { ticks }
    }

    pub fn new(days: i32, hours: i32, minutes: i32, seconds: i32, milliseconds: i32) -> Self {
        let hours = i64::from(days) * 24 + i64::from(hours);
        let seconds = (hours * 60 + i64::from(minutes)) * 60 + i64::from(seconds);
        let ticks = (seconds * 1000 + i64::from(milliseconds)).checked_mul(Self::MILLISECOND.ticks);
        Self::from_ticks(ticks.expect("the duration is too long"))
    }

    pub fn from_days(days: f64) -> Self {
        Self::from_float_ticks(days * Self::DAY.ticks as f64)
    }

    pub fn from_hours(hours: f64) -> Self {
        Self::from_float_ticks(hours * Self::HOUR.ticks as f64)
    }

    pub fn from_minutes(minutes: f64) -> Self {
        Self::from_float_ticks(minutes * Self::MINUTE.ticks as f64)
    }

    pub fn from_seconds(seconds: f64) -> Self {
        Self::from_float_ticks(seconds * Self::SECOND.ticks as f64)
    }

    pub fn from_milliseconds(milliseconds: f64) -> Self {
        Self::from_float_ticks(milliseconds * Self::MILLISECOND.ticks as f64)
    }

    fn from_float_ticks(ticks: f64) -> Self {
        assert!(ticks.abs() <= i64::MAX as f64, "the duration is too long");
        Self::from_ticks(ticks as i64)
    }

    pub fn from_duration(duration: std::time::Duration) -> Self {
        Self::from_ticks((duration.as_nanos() / 100) as i64)
    }

    pub fn to_duration(self) -> std::time::Duration {
        let ticks = u64::try_from(self.ticks).expect("the duration is negative");
        std::time::Duration::new(ticks / 10_000_000, (ticks % 10_000_000) as u32 * 100)
    }

    pub fn days(self) -> i32 {
        (self.ticks / Self::DAY.ticks) as i32
    }

    pub fn hours(self) -> i32 {
        (self.ticks / Self::HOUR.ticks % 24) as i32
    }

    pub fn minutes(self) -> i32 {
        (self.ticks / Self::MINUTE.ticks % 60) as i32
    }

    pub fn seconds(self) -> i32 {
        (self.ticks / Self::SECOND.ticks % 60) as i32
    }

    pub fn milliseconds(self) -> i32 {
        (self.ticks / Self::MILLISECOND.ticks % 1000) as i32
    }

    pub fn total_days(self) -> f64 {
        self / Self::DAY
    }

    pub fn total_hours(self) -> f64 {
        self / Self::HOUR
    }

    pub fn total_minutes(self) -> f64 {
        self / Self::MINUTE
    }

    pub fn total_seconds(self) -> f64 {
        self / Self::SECOND
    }

    pub fn total_milliseconds(self) -> f64 {
        self / Self::MILLISECOND
    }

    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// Reads a custom format, or the constant one.
    pub fn from_format(text: &str, format: &str) -> Option<Self> {
        if matches!(format, "c" | "t" | "T") {
            let first = text.trim().trim_start_matches('-').split_once(':');
            let has_hours = |(first, _): (&str, &str)| !matches!(first.parse(), Ok(24..=u32::MAX));
            let is_constant = text.matches(':').count() < 3 && first.is_none_or(has_hours);
            return Self::from_text(text).filter(|_| is_constant);
        }
        if matches!(format, "g" | "G") {
            let is_long = text.matches(':').count() == 3 && text.contains('.');
            let days_have_dot = text.split(':').next()?.contains('.');
            return Self::from_text(text).filter(|_| !days_have_dot && (is_long || format == "g"));
        }
        let (mut rest, mut ticks) = (text, 0_i64);
        for (letter, width) in time_fields(format, "dhmsfF") {
            let (fewest, most) = match (letter, width) {
                (_, 0) => {
                    rest = rest.strip_prefix(letter)?;
                    continue;
                }
                ('d', 1) => (1, 8),
                ('h' | 'm' | 's', 1) => (1, 2),
                ('F', _) => (0, width),
                _ => (width, width),
            };
            let count = rest
                .bytes()
                .take(most)
                .take_while(u8::is_ascii_digit)
                .count();
            let value: i64 = rest[..count].parse().unwrap_or(0);
            let (unit, limit) = match letter {
                'd' => (Self::DAY.ticks, 10_675_200),
                'h' => (Self::HOUR.ticks, 24),
                'm' => (Self::MINUTE.ticks, 60),
                's' => (Self::SECOND.ticks, 60),
                _ => (Self::SECOND.ticks / 10_i64.pow(count as u32), i64::MAX),
            };
            if count < fewest || value >= limit {
                return None;
            }
            (rest, ticks) = (&rest[count..], ticks.checked_add(value * unit)?);
        }
        rest.is_empty().then_some(Self::from_ticks(ticks))
    }

    /// Reads `[-]d` or `[-][d.]h:m[:s[.fraction]]`.
    pub fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let number = |digits: &str, limit: i32| {
            let value = digits.parse::<i32>().ok().filter(|&value| value < limit);
            value.filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let parts: Vec<_> = unsigned.split(':').collect();
        let (days, hours, minutes, seconds) = match (parts[0].split_once('.'), &parts[1..]) {
            (None, []) => (parts[0], "0", "0", "0"),
            (None, &[hours, minutes, seconds]) => (parts[0], hours, minutes, seconds),
            // Three numbers start with days if the first is too large to be hours.
            (None, &[hours, minutes]) if number(parts[0], 24).is_none() => {
                (parts[0], hours, minutes, "0")
            }
            (first, rest @ ([_] | [_, _])) => {
                let (days, hours) = first.unwrap_or(("0", parts[0]));
                (days, hours, rest[0], *rest.get(1).unwrap_or(&"0"))
            }
            _ => return None,
        };
        let (seconds, fraction) = seconds.split_once('.').unwrap_or((seconds, "0"));
        let whole = Self::new(
            number(days, 10_675_199)?,
            number(hours, 24)?,
            number(minutes, 60)?,
            number(seconds, 60)?,
            0,
        );
        let span = whole
            + Self::from_ticks(
                number(&format!("{fraction:0<7}"), 10_000_000)
                    .filter(|_| fraction.len() <= 7)?
                    .into(),
            );
        Some(if unsigned.len() < text.len() {
            -span
        } else {
            span
        })
    }
}

impl std::ops::Add for TimeSpan {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_ticks(
            self.ticks
                .checked_add(other.ticks)
                .expect("the duration is too long"),
        )
    }
}

impl std::ops::Sub for TimeSpan {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_ticks(
            self.ticks
                .checked_sub(other.ticks)
                .expect("the duration is too long"),
        )
    }
}

impl std::ops::Neg for TimeSpan {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl std::ops::Mul<f64> for TimeSpan {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::from_float_ticks((self.ticks as f64 * factor).round_ties_even())
    }
}

impl std::ops::Div<f64> for TimeSpan {
    type Output = Self;

    fn div(self, divisor: f64) -> Self {
        Self::from_float_ticks((self.ticks as f64 / divisor).round_ties_even())
    }
}

impl std::ops::Div for TimeSpan {
    type Output = f64;

    fn div(self, other: Self) -> f64 {
        self.ticks as f64 / other.ticks as f64
    }
}

impl Text for TimeSpan {
    fn text(&self) -> String {
        let mut text = String::from(if self.ticks < 0 { "-" } else { "" });
        if self.days() != 0 {
            text += &format!("{}.", self.days().abs());
        }
        text += &format!(
            "{:02}:{:02}:{:02}",
            self.hours().abs(),
            self.minutes().abs(),
            self.seconds().abs()
        );
        match self.ticks % Self::SECOND.ticks {
            0 => text,
            fraction => format!("{text}.{:07}", fraction.abs()),
        }
    }
}

impl Format for TimeSpan {
    fn format(&self, format: &str) -> String {
        let has_fraction = self.ticks % Self::SECOND.ticks != 0;
        let sign = if self.ticks < 0 && matches!(format, "g" | "G") {
            "-"
        } else {
            ""
        };
        let pattern = match format {
            "" | "c" | "t" | "T" => return Text::text(self),
            "G" => r"d\:hh\:mm\:ss\.fffffff".to_string(),
            "g" => {
                let days = if self.days() != 0 { r"d\:" } else { "" };
                format!(
                    r"{days}h\:mm\:ss{}",
                    if has_fraction { r"\.FFFFFFF" } else { "" }
                )
            }
            _ => format.to_string(),
        };
        let field = |(letter, width): (char, usize)| match letter {
            _ if width == 0 => letter.to_string(),
            'd' => format!("{:0width$}", self.days().abs()),
            'h' => format!("{:0width$}", self.hours().abs()),
            'm' => format!("{:0width$}", self.minutes().abs()),
            's' => format!("{:0width$}", self.seconds().abs()),
            _ => second_fraction(self.ticks, letter, width),
        };
        sign.to_string()
            + &time_fields(&pattern, "dhmsfF")
                .into_iter()
                .map(field)
                .collect::<String>()
    }
}

/// A custom format's parts: a letter with how often it is repeated, or a literal character with 0.
fn time_fields(pattern: &str, letters: &str) -> Vec<(char, usize)> {
    let mut fields = Vec::new();
    let mut rest = pattern.chars().peekable();
    while let Some(c) = rest.next() {
        match c {
            '%' => {}
            '\\' => fields.extend(rest.next().map(|literal| (literal, 0))),
            '\'' | '"' => fields.extend(
                rest.by_ref()
                    .take_while(|&next| next != c)
                    .map(|literal| (literal, 0)),
            ),
            _ if letters.contains(c) => {
                fields.push((c, 1 + std::iter::from_fn(|| rest.next_if_eq(&c)).count()))
            }
            _ => fields.push((c, 0)),
        }
    }
    fields
}

/// The first digits of the fraction of a second. `F` drops trailing zeros, and `f` keeps them.
fn second_fraction(ticks: i64, letter: char, width: usize) -> String {
    let digits = &format!("{:07}", (ticks % TimeSpan::SECOND.ticks).abs())[..width];
    if letter == 'F' {
        digits.trim_end_matches('0')
    } else {
        digits
    }
    .to_string()
}

/// A time of day. Arithmetic wraps around midnight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeOnly(pub TimeSpan);

impl TimeOnly {
    pub fn new(hour: i32, minute: i32, second: i32) -> Self {
        Self(DateTime::with_time(1, 1, 1, hour, minute, second).time_of_day())
    }

    pub fn wrapping_add(self, span: TimeSpan) -> Self {
        Self(TimeSpan::from_ticks(
            (self.0 + span).ticks.rem_euclid(TimeSpan::DAY.ticks),
        ))
    }

    pub fn since(self, earlier: Self) -> TimeSpan {
        self.wrapping_add(-earlier.0).0
    }

    /// From `start` up to, but not including, `end`, which may be after midnight.
    pub fn is_between(self, start: Self, end: Self) -> bool {
        self.since(start) < end.since(start)
    }
}

impl Text for TimeOnly {
    fn text(&self) -> String {
        format!("{:02}:{:02}", self.0.hours(), self.0.minutes())
    }
}

impl Format for TimeOnly {
    fn format(&self, format: &str) -> String {
        let pattern = match format {
            "" => "t",
            "o" | "O" => "HH:mm:ss.fffffff",
            "r" | "R" => "T",
            _ => format,
        };
        format_date(DateTime::from_ticks(self.0.ticks), None, pattern)
    }
}
