//! Analytics exports: a table with a session, a time and an event in each row.

use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, StringRecord};
use foldhash::HashMap;

use super::time::{DateOrder, TimeReader};
use crate::formats::{Error, input};
use crate::model::{CueId, ProfilesBuilder};
use crate::ui::did_you_mean;

/// Headers in lower case without punctuation, the surest first.
const SESSION: [&str; 16] = [
    "sessionid",
    "session",
    "gasessionid",
    "sessionkey",
    "usersession",
    "visitid",
    "idvisit",
    "visit",
    "caseid",
    "case",
    "caseconceptname",
    "traceid",
    "distinctid",
    "visitorid",
    "userid",
    "user",
];
const TIME: [&str; 13] = [
    "timestamp",
    "eventtimestamp",
    "eventtime",
    "datetime",
    "timetimestamp",
    "createdat",
    "occurredat",
    "servertime",
    "starttime",
    "time",
    "ts",
    "date",
    "step",
];
const EVENT: [&str; 14] = [
    "eventname",
    "event",
    "eventtype",
    "activity",
    "conceptname",
    "action",
    "actionname",
    "eventaction",
    "screenname",
    "pagepath",
    "page",
    "path",
    "url",
    "name",
];
/// The header may come after this many rows of titles.
const MOST_TITLE_ROWS: usize = 50;
const NO_COLUMN: &str = "none";

/// The columns to use, where their headers do not tell.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub session: Option<String>,
    /// `none` keeps the rows in the order of the file.
    pub time: Option<String>,
    /// The values of several are joined into one name.
    pub event: Vec<String>,
    /// The class of user.
    pub class: Option<String>,
    /// How to read a date such as 01/02/2024, if that matters and the file does not show.
    pub dates: Option<DateOrder>,
}

pub(super) struct Layout {
    delimiter: u8,
    title_rows: usize,
    header: StringRecord,
    session: usize,
    /// Two, if the date has a column of its own.
    time: Vec<usize>,
    event: Vec<usize>,
    class: Option<usize>,
    dates: Option<DateOrder>,
}

/// Why no header was found.
pub(super) struct NoLayout {
    /// Whether there is a row that names columns, though not all that are needed.
    pub is_table: bool,
    row: usize,
    why: String,
    /// How many of the needed columns that row has, and how many in all.
    likeness: (usize, usize),
}

struct Row {
    session: u32,
    cue: CueId,
    /// Its time if the day comes first, and if the month does.
    times: [i64; 2],
}

impl NoLayout {
    pub fn in_file(self, file: &Path) -> Error {
        Error::on_line(file, self.row + 1, self.why)
    }
}

fn reader(delimiter: u8, input: impl Read) -> csv::Reader<impl Read> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

fn plain(header: &str) -> String {
    header.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Layout {
    pub fn find(start: &[u8], columns: &Columns) -> Result<Self, NoLayout> {
        let mut nearest =
            NoLayout { is_table: false, row: 0, why: "it has no header".to_owned(), likeness: (0, 0) };
        for delimiter in *b",;\t|" {
            let rows = reader(delimiter, start).into_byte_records().map_while(Result::ok);
            for (title_rows, row) in rows.take(MOST_TITLE_ROWS).enumerate() {
                match Self::of(row, delimiter, title_rows, columns) {
                    Ok(layout) => return Ok(layout),
                    Err(miss) if miss.likeness > nearest.likeness => nearest = miss,
                    Err(_) => {}
                }
            }
        }
        Err(nearest)
    }

    fn of(row: ByteRecord, delimiter: u8, title_rows: usize, columns: &Columns) -> Result<Self, NoLayout> {
        let line = row.position().map_or(0, |position| position.line() as usize - 1);
        let header = StringRecord::from_byte_record_lossy(row);
        let headers: Vec<String> = header.iter().map(plain).collect();
        let position = |wanted: &str| headers.iter().position(|own| own == wanted);
        let named = |name: &str| {
            let exact = header.iter().position(|own| own.trim() == name);
            exact
                .or_else(|| position(&plain(name)))
                .ok_or_else(|| format!("there is no column `{name}`{}", did_you_mean(name, &header)))
        };
        let column = |given: Option<&String>, usual: &[&str], what: &str| match given {
            Some(name) => named(name),
            None => usual.iter().find_map(|name| position(name)).ok_or_else(|| {
                let headers: Vec<_> = header.iter().take(30).map(|one| crate::ui::shorten(one, 30)).collect();
                format!("no column holds the {what}; name one of {} with --{what}-column", headers.join(", "))
            }),
        };
        let session = column(columns.session.as_ref(), &SESSION, "session");
        let event = match &columns.event[..] {
            [] => column(None, &EVENT, "event").map(|only| vec![only]),
            names => names.iter().map(|name| named(name)).collect(),
        };
        let time = match column(columns.time.as_ref(), &TIME, "time") {
            Ok(clock) if headers[clock] == "time" => {
                Ok(position("date").into_iter().chain([clock]).collect())
            }
            Ok(only) => Ok(vec![only]),
            Err(_) if columns.time.as_deref().map_or(headers.len() == 2, |name| name == NO_COLUMN) => {
                Ok(Vec::new())
            }
            Err(why) => Err(format!("{why}, or give `{NO_COLUMN}` to keep the order of the rows")),
        };
        let found = [session.is_ok(), event.is_ok(), time.as_ref().is_ok_and(|time| !time.is_empty())];
        let likeness = (found.into_iter().filter(|&is_found| is_found).count(), headers.len());
        let complete = || {
            let class = columns.class.as_deref().map(named).transpose()?;
            Ok((session?, event?, time?, class))
        };
        let (session, event, time, class) = complete().map_err(|why| {
            // Tabs also separate the events of a line.
            let is_table = headers.len() > 1 && likeness.0 > usize::from(delimiter == b'\t');
            NoLayout { is_table, row: line, why, likeness }
        })?;
        Ok(Self { delimiter, title_rows, header, session, time, event, class, dates: columns.dates })
    }

    pub fn read(
        &self,
        file: &Path,
        text: impl Read,
        class: &str,
        builder: &mut ProfilesBuilder,
    ) -> Result<(), Error> {
        let (mut rows, mut classes) = (Vec::new(), Vec::<Option<String>>::new());
        let (mut sessions, mut times) = (HashMap::<Box<str>, u32>::default(), TimeReader::new(self.dates));
        let (mut reader, mut record, mut joined) =
            (reader(self.delimiter, text), StringRecord::new(), String::new());
        let unreadable = |error: csv::Error| match error.kind() {
            csv::ErrorKind::Utf8 { pos: Some(place), .. } => {
                Error::on_line(file, place.line() as usize, input::NOT_TEXT)
            }
            csv::ErrorKind::Io(error) => Error::in_file(file, input::explain(error)),
            _ => Error::in_file(file, error),
        };
        for _ in 0..=self.title_rows {
            reader.read_byte_record(&mut ByteRecord::new()).map_err(unreadable)?;
        }
        while reader.read_record(&mut record).map_err(unreadable)? {
            if record.iter().all(|field| field.trim().is_empty()) || record == self.header {
                continue;
            }
            let line = record.position().map_or(0, |place| place.line() as usize);
            let mut row = || {
                self.check_width(&record)?;
                let name = self.value(&record, &[self.session], "", &mut joined)?;
                let session = sessions.get(name).copied().unwrap_or_else(|| {
                    classes.push(self.class.and_then(|column| Some(record.get(column)?.trim().to_owned())));
                    *sessions.entry(name.into()).or_insert(classes.len() as u32 - 1)
                });
                let cue = builder.cue_named(self.value(&record, &self.event, "/", &mut joined)?);
                let times = match self.time.is_empty() {
                    true => [0; 2],
                    false => times.read(self.value(&record, &self.time, " ", &mut joined)?, line)?,
                };
                Ok(Row { session, cue, times })
            };
            rows.push(row().map_err(|why: String| Error::on_line(file, line, why))?);
        }

        rows.sort_by_key(|row: &Row| row.session);
        for (session, class_of_user) in
            rows.chunk_by_mut(|one, other| one.session == other.session).zip(&classes)
        {
            let order = |session: &mut [Row], reading: usize| {
                // An export with the newest first also has the rows of one second the wrong way round.
                let time = |row: &Row| row.times[reading];
                if session.is_sorted_by(|a, b| time(a) >= time(b)) && !session.is_sorted_by_key(time) {
                    session.reverse();
                }
                session.sort_by_key(time);
            };
            order(session, times.reading());
            if let Some((line, date)) =
                times.doubt().filter(|_| !session.is_sorted_by_key(|row| row.times[1]))
            {
                let why = format!(
                    "{date:?} could have the day or the month first, and that changes the order of the rows; say which with --dates"
                );
                return Err(Error::on_line(file, line, why));
            }
            session.iter().for_each(|row| builder.push(row.cue));
            builder.end(class_of_user.as_deref().unwrap_or(class));
        }
        Ok(())
    }

    fn check_width(&self, record: &StringRecord) -> Result<(), String> {
        let named = self.header.len() - self.header.iter().rev().take_while(|name| name.is_empty()).count();
        match record.len() >= named && record.iter().skip(self.header.len()).all(str::is_empty) {
            true => Ok(()),
            false => Err(format!("the row has {} fields, and the header {named}", record.len())),
        }
    }

    /// The values that the columns have, joined. There must be one.
    fn value<'a>(
        &self,
        record: &'a StringRecord,
        columns: &[usize],
        joint: &str,
        joined: &'a mut String,
    ) -> Result<&'a str, String> {
        let mut values = columns
            .iter()
            .filter_map(|&column| record.get(column))
            .map(str::trim)
            .filter(|value| !value.is_empty());
        let first = values.next().ok_or_else(|| format!("`{}` is empty", self.header[columns[0]].trim()))?;
        if columns.len() == 1 {
            return Ok(first);
        }
        first.clone_into(joined);
        values.for_each(|value| joined.extend([joint, value]));
        Ok(joined)
    }
}
