//! Dates on the Gregorian calendar, in ticks since the start of the year 1.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DayOfWeek {
    #[default]
    Sunday,
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
}

impl DayOfWeek {
    pub const WEEK: [Self; 7] = [
        Self::Sunday,
        Self::Monday,
        Self::Tuesday,
        Self::Wednesday,
        Self::Thursday,
        Self::Friday,
        Self::Saturday,
    ];

    /// Sunday is 0.
    pub fn from_number(number: i32) -> Self {
        Self::WEEK[number as usize]
    }
}

pub fn parse_day_of_week(text: &str, ignores_case: bool) -> Result<DayOfWeek, Exception> {
    let names = DayOfWeek::WEEK.map(|day| day.text());
    let names = names.each_ref().map(String::as_str);
    let number = |name| names.iter().take_while(|each| **each != name).count() as i64;
    parse_enum(text, &names, number, ignores_case).map(|day| DayOfWeek::from_number(day as i32))
}

impl Text for DayOfWeek {
    fn text(&self) -> String {
        format!("{self:?}")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DateTimeKind {
    #[default]
    Unspecified,
    Utc,
    Local,
}

impl Text for DateTimeKind {
    fn text(&self) -> String {
        format!("{self:?}")
    }
}

/// Something that a value carries but that plays no part in comparing it.
#[derive(Clone, Copy, Debug, Default)]
struct Uncompared<T>(T);

impl<T> PartialEq for Uncompared<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Uncompared<T> {}

impl<T> PartialOrd for Uncompared<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Uncompared<T> {
    fn cmp(&self, _: &Self) -> std::cmp::Ordering {
        std::cmp::Ordering::Equal
    }
}

impl<T> std::hash::Hash for Uncompared<T> {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

pub fn is_leap_year(year: i32) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub fn days_in_month(year: i32, month: i32) -> i32 {
    let february = 28 + i32::from(is_leap_year(year));
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][(month - 1) as usize]
}

fn days_before_year(year: i32) -> i32 {
    let years = year - 1;
    years * 365 + years / 4 - years / 100 + years / 400
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DateOnly {
    pub day_number: i32,
}

impl DateOnly {
    pub const MAX: Self = Self {
        day_number: 3_652_058,
    };

    pub fn new(year: i32, month: i32, day: i32) -> Self {
        Self::checked(year, month, day).expect("no such date")
    }

    pub fn checked(year: i32, month: i32, day: i32) -> Option<Self> {
        let exists = (1..=9999).contains(&year)
            && (1..=12).contains(&month)
            && (1..=days_in_month(year, month)).contains(&day);
        exists.then(|| {
            let earlier_months: i32 = (1..month).map(|month| days_in_month(year, month)).sum();
            Self {
                day_number: days_before_year(year) + earlier_months + day - 1,
            }
        })
    }

    pub fn year(self) -> i32 {
        let estimate = self.day_number * 400 / 146_097 + 1;
        estimate + i32::from(days_before_year(estimate + 1) <= self.day_number)
    }

    pub fn month(self) -> i32 {
        self.month_and_day().0
    }

    pub fn day(self) -> i32 {
        self.month_and_day().1
    }

    pub fn day_of_year(self) -> i32 {
        self.day_number - days_before_year(self.year()) + 1
    }

    pub fn day_of_week(self) -> DayOfWeek {
        DayOfWeek::from_number((self.day_number + 1) % 7)
    }

    fn month_and_day(self) -> (i32, i32) {
        let (year, mut month, mut day) = (self.year(), 1, self.day_of_year());
        while day > days_in_month(year, month) {
            day -= days_in_month(year, month);
            month += 1;
        }
        (month, day)
    }

    pub fn add_days(self, days: i32) -> Self {
        let day_number = self.day_number.saturating_add(days);
        assert!(
            (0..=Self::MAX.day_number).contains(&day_number),
            "the date is out of range"
        );
        Self { day_number }
    }

    /// A day that the new month lacks becomes its last.
    pub fn add_months(self, months: i32) -> Self {
        let months = self.year() * 12 + self.month() - 1 + months;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12) + 1);
        Self::new(year, month, self.day().min(days_in_month(year, month)))
    }

    pub fn add_years(self, years: i32) -> Self {
        self.add_months(years * 12)
    }

    pub fn midnight(self) -> DateTime {
        DateTime::from_ticks(i64::from(self.day_number) * TimeSpan::DAY.ticks)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DateTime {
    pub ticks: i64,
    kind: Uncompared<DateTimeKind>,
}

impl DateTime {
    pub const MIN: Self = Self::from_ticks(0);
    pub const MAX: Self = Self::from_ticks(3_155_378_975_999_999_999);
    pub const UNIX_EPOCH: Self =
        Self::from_ticks(621_355_968_000_000_000).with_kind(DateTimeKind::Utc);

    pub const fn from_ticks(ticks: i64) -> Self {
        assert!(
            0 <= ticks && ticks < 3_155_378_976_000_000_000,
            "the date is out of range"
        );
        Self {
            ticks,
            kind: Uncompared(DateTimeKind::Unspecified),
        }
    }

    pub fn new(year: i32, month: i32, day: i32) -> Self {
        DateOnly::new(year, month, day).midnight()
    }

    pub fn with_time(year: i32, month: i32, day: i32, hour: i32, minute: i32, second: i32) -> Self {
        let exists =
            (0..24).contains(&hour) && (0..60).contains(&minute) && (0..60).contains(&second);
        assert!(exists, "no such time of day");
        Self::new(year, month, day) + TimeSpan::new(0, hour, minute, second, 0)
    }

    pub const fn with_kind(self, kind: DateTimeKind) -> Self {
        Self {
            ticks: self.ticks,
            kind: Uncompared(kind),
        }
    }

    pub fn utc_now() -> Self {
        Self::UNIX_EPOCH
            + TimeSpan::from_duration(std::time::UNIX_EPOCH.elapsed().unwrap_or_default())
    }

    pub fn local_now() -> Self {
        Self::utc_now().to_local_time()
    }

    pub fn to_local_time(self) -> Self {
        if self.kind() == DateTimeKind::Local {
            return self;
        }
        (self + self.zone_offset_at_utc()).with_kind(DateTimeKind::Local)
    }

    pub fn to_universal_time(self) -> Self {
        (self - self.zone_offset()).with_kind(DateTimeKind::Utc)
    }

    /// How far this time is ahead of UTC. A time of unspecified kind counts as local.
    pub fn zone_offset(self) -> TimeSpan {
        if self.kind() == DateTimeKind::Utc {
            return TimeSpan::ZERO;
        }
        let utc_ticks = self.ticks - self.zone_offset_at_utc().ticks;
        Self::from_ticks(utc_ticks.clamp(0, Self::MAX.ticks)).zone_offset_at_utc()
    }

    fn zone_offset_at_utc(self) -> TimeSpan {
        let seconds = (self - Self::UNIX_EPOCH).ticks / TimeSpan::SECOND.ticks;
        let instant = chrono::DateTime::from_timestamp(seconds, 0).unwrap_or_default();
        TimeSpan::new(
            0,
            0,
            0,
            instant
                .with_timezone(&chrono::Local)
                .offset()
                .local_minus_utc(),
            0,
        )
    }

    pub fn kind(self) -> DateTimeKind {
        self.kind.0
    }

    pub fn date_only(self) -> DateOnly {
        DateOnly {
            day_number: (self.ticks / TimeSpan::DAY.ticks) as i32,
        }
    }

    pub fn date(self) -> Self {
        self - self.time_of_day()
    }

    pub fn time_of_day(self) -> TimeSpan {
        TimeSpan::from_ticks(self.ticks % TimeSpan::DAY.ticks)
    }

    pub fn year(self) -> i32 {
        self.date_only().year()
    }

    pub fn month(self) -> i32 {
        self.date_only().month()
    }

    pub fn day(self) -> i32 {
        self.date_only().day()
    }

    pub fn day_of_year(self) -> i32 {
        self.date_only().day_of_year()
    }

    pub fn day_of_week(self) -> DayOfWeek {
        self.date_only().day_of_week()
    }

    pub fn hour(self) -> i32 {
        self.time_of_day().hours()
    }

    pub fn minute(self) -> i32 {
        self.time_of_day().minutes()
    }

    pub fn second(self) -> i32 {
        self.time_of_day().seconds()
    }

    pub fn millisecond(self) -> i32 {
        self.time_of_day().milliseconds()
    }

    pub fn add_years(self, years: i32) -> Self {
        self.add_months(years * 12)
    }

    pub fn add_months(self, months: i32) -> Self {
        (self.date_only().add_months(months).midnight() + self.time_of_day()).with_kind(self.kind())
    }

    pub fn add_days(self, days: f64) -> Self {
        self.add_units(days, TimeSpan::DAY)
    }

    pub fn add_hours(self, hours: f64) -> Self {
        self.add_units(hours, TimeSpan::HOUR)
    }

    pub fn add_minutes(self, minutes: f64) -> Self {
        self.add_units(minutes, TimeSpan::MINUTE)
    }

    pub fn add_seconds(self, seconds: f64) -> Self {
        self.add_units(seconds, TimeSpan::SECOND)
    }

    pub fn add_milliseconds(self, milliseconds: f64) -> Self {
        self.add_units(milliseconds, TimeSpan::MILLISECOND)
    }

    /// Whole units are added exactly, however many there are.
    fn add_units(self, count: f64, unit: TimeSpan) -> Self {
        let whole = TimeSpan::from_ticks((count as i64).saturating_mul(unit.ticks));
        self + (whole + TimeSpan::from_ticks((count.fract() * unit.ticks as f64) as i64))
    }
}

impl std::ops::Add<TimeSpan> for DateTime {
    type Output = Self;

    fn add(self, span: TimeSpan) -> Self {
        Self::from_ticks(self.ticks.saturating_add(span.ticks)).with_kind(self.kind())
    }
}

impl std::ops::Sub<TimeSpan> for DateTime {
    type Output = Self;

    fn sub(self, span: TimeSpan) -> Self {
        Self::from_ticks(self.ticks.saturating_sub(span.ticks)).with_kind(self.kind())
    }
}

impl std::ops::Sub for DateTime {
    type Output = TimeSpan;

    fn sub(self, earlier: Self) -> TimeSpan {
        TimeSpan::from_ticks(self.ticks - earlier.ticks)
    }
}

/// An instant, with the offset from UTC at which it is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DateTimeOffset {
    utc: DateTime,
    offset: Uncompared<TimeSpan>,
}

impl DateTimeOffset {
    pub fn new(clock: DateTime, offset: TimeSpan) -> Self {
        Self::from_utc(clock - offset).to_offset(offset)
    }

    pub fn from_utc(utc: DateTime) -> Self {
        Self {
            utc,
            offset: Uncompared(TimeSpan::ZERO),
        }
    }

    pub fn from_date_time(time: DateTime) -> Self {
        Self::new(time, time.zone_offset())
    }

    pub fn from_unix_time(count: i64, unit: TimeSpan) -> Self {
        Self::from_utc(
            DateTime::UNIX_EPOCH + TimeSpan::from_ticks(count.saturating_mul(unit.ticks)),
        )
    }

    pub fn unix_time(self, unit: TimeSpan) -> i64 {
        (self.utc - DateTime::UNIX_EPOCH)
            .ticks
            .div_euclid(unit.ticks)
    }

    pub fn offset(self) -> TimeSpan {
        self.offset.0
    }

    pub fn utc(self) -> DateTime {
        self.utc.with_kind(DateTimeKind::Utc)
    }

    /// What a clock shows at this offset.
    pub fn clock(self) -> DateTime {
        (self.utc + self.offset()).with_kind(DateTimeKind::Unspecified)
    }

    pub fn map_clock(self, change: impl FnOnce(DateTime) -> DateTime) -> Self {
        Self::new(change(self.clock()), self.offset())
    }

    pub fn in_local_zone(self) -> Self {
        self.to_offset(self.utc.zone_offset_at_utc())
    }

    pub fn to_offset(self, offset: TimeSpan) -> Self {
        Self {
            utc: self.utc,
            offset: Uncompared(offset),
        }
    }
}

impl std::ops::Add<TimeSpan> for DateTimeOffset {
    type Output = Self;

    fn add(self, span: TimeSpan) -> Self {
        Self {
            utc: self.utc + span,
            ..self
        }
    }
}

impl std::ops::Sub<TimeSpan> for DateTimeOffset {
    type Output = Self;

    fn sub(self, span: TimeSpan) -> Self {
        Self {
            utc: self.utc - span,
            ..self
        }
    }
}

impl std::ops::Sub for DateTimeOffset {
    type Output = TimeSpan;

    fn sub(self, earlier: Self) -> TimeSpan {
        self.utc - earlier.utc
    }
}

/// The ISO 8601 year and week, which are those of the week's Thursday.
pub fn iso_week(date: DateOnly) -> (i32, i32) {
    let thursday = date.add_days(3 - (date.day_of_week() as i32 + 6) % 7);
    (thursday.year(), (thursday.day_of_year() + 6) / 7)
}
