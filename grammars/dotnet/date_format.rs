//! Printing and reading dates, in the invariant culture.

const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

const DATE_LETTERS: &str = "yMdHhmsfFtzKg";

/// The custom format that a standard one stands for.
fn date_pattern(format: &str) -> &str {
    match format {
        "d" => "MM/dd/yyyy",
        "D" => "dddd, dd MMMM yyyy",
        "f" => "dddd, dd MMMM yyyy HH:mm",
        "F" => "dddd, dd MMMM yyyy HH:mm:ss",
        "g" => "MM/dd/yyyy HH:mm",
        "G" | "" => "MM/dd/yyyy HH:mm:ss",
        "m" | "M" => "MMMM dd",
        "o" | "O" => "yyyy-MM-ddTHH:mm:ss.fffffffK",
        "r" | "R" => "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
        "s" => "yyyy-MM-ddTHH:mm:ss",
        "t" => "HH:mm",
        "T" => "HH:mm:ss",
        "u" => "yyyy-MM-dd HH:mm:ssZ",
        "y" | "Y" => "yyyy MMMM",
        _ if format.len() == 1 => panic!("unsupported date format {format:?}"),
        _ => format,
    }
}

/// `offset` is what `z` and `K` show. Without one, they show that of the time's kind.
fn format_date(time: DateTime, offset: Option<TimeSpan>, format: &str) -> String {
    let mut text = String::new();
    for (letter, width) in time_fields(date_pattern(format), DATE_LETTERS) {
        let two_digits = |number: i32| format!("{number:00$}", width.min(2));
        let name = |name: &str| name[..if width == 3 { 3 } else { name.len() }].to_string();
        let field = match (letter, width) {
            (_, 0) => letter.to_string(),
            ('y', 1 | 2) => two_digits(time.year() % 100),
            ('y', _) => format!("{:0width$}", time.year()),
            ('M', 1 | 2) => two_digits(time.month()),
            ('M', _) => name(MONTH_NAMES[time.month() as usize - 1]),
            ('d', 1 | 2) => two_digits(time.day()),
            ('d', _) => name(&format!("{:?}", time.day_of_week())),
            ('H', _) => two_digits(time.hour()),
            ('h', _) => two_digits((time.hour() + 11) % 12 + 1),
            ('m', _) => two_digits(time.minute()),
            ('s', _) => two_digits(time.second()),
            ('f' | 'F', _) => second_fraction(time.ticks, letter, width),
            ('t', _) => (if time.hour() < 12 { "AM" } else { "PM" })[..width.min(2)].to_string(),
            ('g', _) => "A.D.".to_string(),
            ('K', _) if offset.is_none() && time.kind() == DateTimeKind::Utc => "Z".to_string(),
            ('K', _) if offset.is_none() && time.kind() == DateTimeKind::Unspecified => {
                String::new()
            }
            _ => {
                let offset = offset.unwrap_or_else(|| time.zone_offset());
                let sign = if offset.ticks < 0 { '-' } else { '+' };
                let (hours, minutes) = (offset.hours().abs(), offset.minutes().abs());
                match (letter, width) {
                    ('z', 1 | 2) => format!("{sign}{}", two_digits(hours)),
                    _ => format!("{sign}{hours:02}:{minutes:02}"),
                }
            }
        };
        if letter == 'F' && field.is_empty() && text.ends_with('.') {
            text.pop();
        }
        text += &field;
    }
    text
}

impl Text for DateOnly {
    fn text(&self) -> String {
        format!("{:02}/{:02}/{:04}", self.month(), self.day(), self.year())
    }
}

impl Format for DateOnly {
    fn format(&self, format: &str) -> String {
        let pattern = match format {
            "" => "d",
            "o" | "O" => "yyyy-MM-dd",
            "r" | "R" => "ddd, dd MMM yyyy",
            _ => format,
        };
        format_date(self.midnight(), None, pattern)
    }
}

impl Text for DateTime {
    fn text(&self) -> String {
        format!(
            "{} {:02}:{:02}:{:02}",
            self.date_only().text(),
            self.hour(),
            self.minute(),
            self.second()
        )
    }
}

impl Format for DateTime {
    fn format(&self, format: &str) -> String {
        format_date(*self, None, format)
    }
}

impl Text for DateTimeOffset {
    fn text(&self) -> String {
        format_date(self.clock(), Some(self.offset()), "MM/dd/yyyy HH:mm:ss zzz")
    }
}

impl Format for DateTimeOffset {
    fn format(&self, format: &str) -> String {
        match format {
            "" => format_date(self.clock(), Some(self.offset()), "MM/dd/yyyy HH:mm:ss zzz"),
            "r" | "R" | "u" => format_date(self.utc(), None, format),
            _ => format_date(self.clock(), Some(self.offset()), format),
        }
    }
}

/// A date as it was written, with its offset from UTC if it has one.
#[derive(Clone, Copy)]
pub struct WrittenDate {
    pub clock: DateTime,
    offset: Option<TimeSpan>,
}

impl WrittenDate {
    /// Reads ISO 8601 and the invariant culture's usual forms.
    pub fn from_text(text: &str) -> Option<Self> {
        const DATES: [&str; 12] = [
            "yyyy-M-d",
            "yyyy/M/d",
            "M/d/yyyy",
            "M-d-yyyy",
            "d MMM yyyy",
            "d MMMM yyyy",
            "MMM d, yyyy",
            "MMMM d, yyyy",
            "ddd, d MMM yyyy",
            "dddd, d MMMM yyyy",
            "yyyy-M",
            "",
        ];
        const TIMES: [&str; 5] = ["", "H:mK", "H:m:s.FFFFFFFK", "h:m tt", "h:m:s tt"];
        let text = text
            .trim()
            .replace(" GMT", "Z")
            .replace(" +", "+")
            .replace(" -", "-");
        let read = |date: &str, time: &str| {
            let separators = if date.is_empty() || time.is_empty() {
                &[""][..]
            } else {
                &[" ", "T"]
            };
            separators.iter().find_map(|separator| {
                Self::from_pattern(&text, &format!("{date}{separator}{time}"))
            })
        };
        DATES
            .iter()
            .find_map(|date| TIMES.iter().find_map(|time| read(date, time)))
            .filter(|_| !text.is_empty())
    }

    pub fn from_format(text: &str, format: &str) -> Option<Self> {
        Self::from_pattern(text, date_pattern(format))
    }

    fn from_pattern(text: &str, pattern: &str) -> Option<Self> {
        let mut reader = DateReader(text);
        let (mut year, mut month, mut day, mut weekday, mut is_pm, mut offset) =
            (None, None, None, None, None, None);
        let (mut hour, mut minute, mut second, mut fraction) = (0, 0, 0, 0);
        let fields = time_fields(pattern, DATE_LETTERS);
        for (i, &(letter, width)) in fields.iter().enumerate() {
            match (letter, width) {
                ('.', 0) if fields.get(i + 1).is_some_and(|next| next.0 == 'F') => {
                    _ = reader.literal(".")
                }
                ('Z', 0) => offset = Some(reader.literal("Z").map(|()| TimeSpan::ZERO)?),
                (_, 0) => reader.literal(&letter.to_string())?,
                ('y', 1 | 2) => year = Some((reader.digits(width, 2)? + 50) % 100 + 1950),
                ('y', _) => year = Some(reader.digits(width, width.max(4))?),
                ('M', 1 | 2) => month = Some(reader.digits(width, 2)?),
                ('M', _) => {
                    month = Some(reader.name_among(MONTH_NAMES.map(String::from), width)? + 1)
                }
                ('d', 1 | 2) => day = Some(reader.digits(width, 2)?),
                ('d', _) => {
                    weekday = Some(reader.name_among(
                        (0..7).map(|n| format!("{:?}", DayOfWeek::from_number(n))),
                        width,
                    )?)
                }
                ('H', _) => hour = reader.digits(width, 2)?,
                ('h', _) => {
                    (hour, is_pm) = (
                        reader.digits(width, 2).filter(|&hour| hour <= 12)?,
                        is_pm.or(Some(false)),
                    )
                }
                ('m', _) => minute = reader.digits(width, 2)?,
                ('s', _) => second = reader.digits(width, 2)?,
                ('f' | 'F', _) => {
                    let before = reader.0.len();
                    let digits =
                        reader.digits(if letter == 'f' { width } else { 0 }, width.min(7))?;
                    fraction = digits * 10_i32.pow((7 + reader.0.len() - before) as u32);
                }
                ('t', _) => {
                    is_pm = Some(
                        reader.name_among(
                            ["AM", "PM"].map(|name| name[..width.min(2)].to_string()),
                            0,
                        )? == 1,
                    )
                }
                ('K', _) if reader.0.is_empty() => {}
                ('K' | 'z', _) => offset = Some(reader.utc_offset()?),
                _ => return None,
            }
        }
        let today = || DateTime::local_now().date_only();
        let date = match (year, month, day) {
            (None, None, None) => today(),
            _ => DateOnly::checked(
                year.unwrap_or_else(|| today().year()),
                month.unwrap_or(1),
                day.unwrap_or(1),
            )?,
        };
        let hour = is_pm
            .filter(|_| hour <= 12)
            .map_or(hour, |is_pm| hour % 12 + 12 * i32::from(is_pm));
        let is_valid = reader.0.is_empty()
            && hour < 24
            && minute < 60
            && second < 60
            && weekday.is_none_or(|weekday| weekday == date.day_of_week() as i32);
        let time =
            TimeSpan::new(0, hour, minute, second, 0) + TimeSpan::from_ticks(fraction.into());
        is_valid.then(|| Self {
            clock: date.midnight() + time,
            offset,
        })
    }

    /// A date with an offset becomes local time.
    pub fn date_time(self) -> DateTime {
        self.offset
            .map_or(self.clock, |offset| (self.clock - offset).to_local_time())
    }

    pub fn time_only(self) -> TimeOnly {
        TimeOnly(self.clock.time_of_day())
    }

    pub fn date_time_offset(self) -> DateTimeOffset {
        DateTimeOffset::new(
            self.clock,
            self.offset.unwrap_or_else(|| self.clock.zone_offset()),
        )
    }
}

/// The text that is still to be read.
struct DateReader<'a>(&'a str);

impl DateReader<'_> {
    fn literal(&mut self, expected: &str) -> Option<()> {
        let (start, rest) = self.0.split_at_checked(expected.len())?;
        start.eq_ignore_ascii_case(expected).then(|| self.0 = rest)
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<i32> {
        let count = self
            .0
            .bytes()
            .take(most)
            .take_while(u8::is_ascii_digit)
            .count();
        let (digits, rest) = self.0.split_at(count);
        self.0 = rest;
        (count >= least).then(|| digits.parse().unwrap_or(0))
    }

    /// The index of the name that comes next. A width of 3 means its abbreviation.
    fn name_among(&mut self, names: impl IntoIterator<Item = String>, width: usize) -> Option<i32> {
        let is_next = |name: String| {
            self.literal(if width == 3 { &name[..3] } else { &name })
                .is_some()
        };
        names
            .into_iter()
            .position(is_next)
            .map(|index| index as i32)
    }

    fn utc_offset(&mut self) -> Option<TimeSpan> {
        if self.literal("Z").is_some() {
            return Some(TimeSpan::ZERO);
        }
        let sign = self
            .literal("+")
            .map(|()| 1)
            .or_else(|| self.literal("-").map(|()| -1))?;
        let hours = self.digits(1, 2)?;
        self.literal(":");
        Some(TimeSpan::new(
            0,
            sign * hours,
            sign * self.digits(0, 2)?,
            0,
            0,
        ))
    }
}

/// The error for `text` that is not a value of the .NET type `type_name`.
pub fn unrecognized(text: &str, type_name: &str) -> Exception {
    let message = format!("String '{text}' was not recognized as a valid {type_name}.");
    Exception::new(&FORMAT_EXCEPTION, message)
}
