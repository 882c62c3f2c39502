//! Times as spreadsheets and analytics tools spell them. They serve only to put rows in order.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;

/// Each spelling of a date, and its twin with the month first if that looks the same.
const DATES: [(&str, Option<&str>); 19] = [
    ("%Y-%m-%d", None),
    ("%Y/%m/%d", None),
    ("%Y.%m.%d", None),
    ("%d/%m/%Y", Some("%m/%d/%Y")),
    ("%d-%m-%Y", Some("%m-%d-%Y")),
    ("%d.%m.%Y", None),
    ("%d/%m/%y", Some("%m/%d/%y")),
    ("%d-%m-%y", Some("%m-%d-%y")),
    ("%d.%m.%y", None),
    ("%d %B %Y", None),
    ("%d %b %Y", None),
    ("%d-%b-%Y", None),
    ("%d-%b-%y", None),
    ("%d/%b/%Y", None),
    ("%B %d, %Y", None),
    ("%b %d, %Y", None),
    ("%b %d %Y", None),
    ("%a, %d %b %Y", None),
    ("%a %b %d %Y", None),
];
const CLOCKS: [&str; 4] = ["%I:%M:%S%.f %p", "%H:%M:%S%.f", "%I:%M %p", "%H:%M"];
const OFFSETS: [&str; 3] = ["%:z", "%z", "%:::z"];
const NANOSECONDS: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Reads one column's times, and learns from them whether the day or the month comes first.
pub(super) struct TimeReader {
    /// For the day first and for the month first: whether all dates so far can be read so.
    is_possible: [bool; 2],
    /// The first date that reads both ways, with its line.
    ambiguous: Option<(usize, String)>,
    last_spelling: usize,
    has_numbers: Option<bool>,
}

impl TimeReader {
    pub fn new(order: Option<DateOrder>) -> Self {
        let is_possible =
            [DateOrder::DayFirst, DateOrder::MonthFirst].map(|one| order.is_none_or(|given| given == one));
        Self { is_possible, ambiguous: None, last_spelling: 0, has_numbers: None }
    }

    /// Which of the two readings to go by.
    pub fn reading(&self) -> usize {
        usize::from(!self.is_possible[0])
    }

    /// A date that leaves the other reading open.
    pub fn doubt(&self) -> Option<(usize, &str)> {
        self.ambiguous
            .as_ref()
            .filter(|_| self.is_possible == [true; 2])
            .map(|(line, date)| (*line, date.as_str()))
    }

    /// Numbers that sort as the times do, for both readings.
    pub fn read(&mut self, text: &str, line: usize) -> Result<[i64; 2], String> {
        let number = number(text);
        if *self.has_numbers.get_or_insert(number.is_some()) != number.is_some() {
            return Err(format!("the time {text:?} is of another kind than those before it"));
        } else if let Some(number) = number {
            return Ok([number; 2]);
        }
        let readings = |spelling: usize| {
            let (day_first, month_first) = DATES[spelling];
            let first = instant(day_first, text);
            Some((spelling, [first, month_first.map_or(first, |twin| instant(twin, text))]))
                .filter(|(_, both)| *both != [None; 2])
        };
        let found = [self.last_spelling].into_iter().chain(0..DATES.len()).find_map(readings);
        let (spelling, both) = found
            .or_else(|| Some((0, [Some(since_midnight(text).filter(|_| !text.is_empty())?); 2])))
            .ok_or_else(|| format!("cannot read the time {text:?}; write it like 2024-03-31 17:05:00"))?;
        self.last_spelling = spelling;
        self.is_possible = [0, 1].map(|reading| self.is_possible[reading] && both[reading].is_some());
        if both[0] != both[1] && self.ambiguous.is_none() {
            self.ambiguous = Some((line, text.to_owned()));
        }
        match self.is_possible {
            [false, false] => {
                Err(format!("{text:?} has its day and month the other way round than expected"))
            }
            _ => Ok(both.map(Option::unwrap_or_default)),
        }
    }
}

/// Seconds, milliseconds, a spreadsheet's days or a step's number: only their order matters.
fn number(text: &str) -> Option<i64> {
    let value: f64 =
        text.parse().ok().or_else(|| text.contains(',').then(|| text.replace(',', ".").parse().ok())?)?;
    let bits = value.is_finite().then_some(value)?.to_bits() as i64;
    Some(if bits < 0 { bits ^ i64::MAX } else { bits })
}

fn instant(spelling: &str, text: &str) -> Option<i64> {
    let (parsed, length) = BrokenDownTime::parse_prefix(spelling, text).ok()?;
    // Or `%Y` would take the 01 of 01/02/24 for a year.
    let date: Date = parsed.to_date().ok().filter(|date| date.year() >= 1900)?;
    let days = date.duration_since(Date::constant(2000, 1, 1)).as_secs();
    let rest = text[length..].trim_start_matches(['T', ' ', ',', ':', '_']).trim_start_matches("at ");
    days.checked_mul(NANOSECONDS)?.checked_add(since_midnight(rest)?)
}

/// In UTC, if the text says how far from that it is.
fn since_midnight(text: &str) -> Option<i64> {
    if text.is_empty() {
        return Some(0);
    }
    let has_half = text.ends_with(['M', 'm']) || text.contains("M ");
    let mut clocks = CLOCKS.into_iter().filter(|clock| clock.ends_with('p') == has_half);
    let (parsed, length) = clocks.find_map(|clock| BrokenDownTime::parse_prefix(clock, text).ok())?;
    let offset = match text[length..].trim_start().trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" => 0,
        zone => OFFSETS
            .into_iter()
            .find_map(|offset| BrokenDownTime::parse_prefix(offset, zone).ok()?.0.offset())?
            .seconds(),
    };
    Some(
        parsed.to_time().ok()?.duration_since(Time::midnight()).as_nanos() as i64
            - i64::from(offset) * NANOSECONDS,
    )
}
