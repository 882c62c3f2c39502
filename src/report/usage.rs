//! The usage model for people and for other programs: as text, JSON, DOT, or a page.

use std::borrow::Cow;
use std::fmt::{self, Write};

use askama::Template;
use serde::Serialize;

use super::counted;
use crate::model::{EDGE, Pefg, Profiles, Row, Symbol, Untouched};

/// No more whole sequences than this are listed, however much else is.
const MOST_SEQUENCES: usize = 20;

/// A model with its events named, cut to what was asked for.
#[derive(Serialize)]
pub struct ModelReport<'a> {
    /// Empty for all users together.
    #[serde(skip_serializing_if = "str::is_empty")]
    class: &'a str,
    history: usize,
    profiles: u32,
    steps: usize,
    distinct_events: usize,
    /// What follows INIT.
    first: Vec<Next<'a>>,
    /// Commonest first.
    events: Vec<EventReport<'a>>,
    likeliest: Vec<WholeSequence<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    untouched: Option<Untouched>,
}

#[derive(Serialize)]
struct EventReport<'a> {
    name: Cow<'a, str>,
    count: u32,
    prior: f64,
    /// Its probability after each history.
    table: Table<'a>,
    next: Vec<Next<'a>>,
}

/// Its rows may number millions, so each gets its names only as it is written.
struct Table<'a> {
    rows: Vec<Row<'a>>,
    profiles: &'a Profiles,
}

impl<'a> Table<'a> {
    fn named_rows(&self) -> impl Iterator<Item = TableRow<'a>> {
        self.rows.iter().map(|row| TableRow {
            history: row.history.iter().map(|&event| named(self.profiles, event, "INIT")).collect(),
            count: row.count,
            out_of: row.out_of,
            probability: row.probability(),
        })
    }
}

impl Serialize for Table<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.named_rows())
    }
}

#[derive(Serialize)]
struct TableRow<'a> {
    history: Vec<Cow<'a, str>>,
    count: u32,
    out_of: u32,
    probability: f64,
}

/// An event that may follow.
#[derive(Serialize)]
pub struct Next<'a> {
    event: Cow<'a, str>,
    count: u32,
    probability: f64,
}

#[derive(Serialize)]
struct WholeSequence<'a> {
    events: Vec<Cow<'a, str>>,
    probability: f64,
}

/// How much of a model to report.
#[derive(Clone, Debug)]
pub struct Extent {
    /// If there are none, the `most_events` commonest.
    pub events: Vec<Symbol>,
    pub most_events: usize,
    /// In each table and list.
    pub most_rows: usize,
    /// Whether each event's probability after each history is wanted.
    pub has_tables: bool,
}

impl Default for Extent {
    fn default() -> Self {
        Self { events: Vec::new(), most_events: usize::MAX, most_rows: usize::MAX, has_tables: true }
    }
}

/// `edge` is what [`EDGE`] means here. An event that is itself called so gets quotes.
fn named<'a>(profiles: &'a Profiles, symbol: Symbol, edge: &'static str) -> Cow<'a, str> {
    match profiles.name(symbol) {
        "" => edge.into(),
        name @ ("INIT" | "FINAL") => format!("{name:?}").into(),
        name => name.into(),
    }
}

impl<'a> Next<'a> {
    /// What follows exactly this history, likeliest first.
    pub fn after(history: &[Symbol], model: &Pefg, profiles: &'a Profiles, most: usize) -> Vec<Self> {
        let rows = model.find(history).map(|context| model.likeliest_after(context)).unwrap_or_default();
        let next = |row: Row| Self {
            event: named(profiles, row.event, "FINAL"),
            count: row.count,
            probability: row.probability(),
        };
        rows.into_iter().take(most).map(next).collect()
    }
}

impl<'a> ModelReport<'a> {
    pub fn new(class: &'a str, model: &'a Pefg, profiles: &'a Profiles, extent: &Extent) -> Self {
        let names = |events: &[Symbol]| events.iter().map(|&event| named(profiles, event, "INIT")).collect();
        let mut chosen: Vec<Symbol> =
            profiles.alphabet().filter(|&event| model.count_of(&[event]) > 0).collect();
        let distinct_events = chosen.len();
        chosen.sort_by_cached_key(|&event| std::cmp::Reverse(model.count_of(&[event])));
        chosen.truncate(extent.most_events);
        let chosen = if extent.events.is_empty() { chosen } else { extent.events.clone() };
        let chosen = indexmap::IndexSet::<Symbol>::from_iter(chosen);
        let mut is_tabled = vec![false; model.symbols()];
        chosen.iter().for_each(|&event| is_tabled[event as usize] = extent.has_tables);
        let mut tables = model.tables(extent.most_rows, |event| is_tabled[event as usize]);
        let event = |&event: &Symbol| EventReport {
            name: named(profiles, event, "FINAL"),
            count: model.count_of(&[event]),
            prior: model.prior(event),
            table: Table { rows: std::mem::take(&mut tables[event as usize]), profiles },
            next: Next::after(&[event], model, profiles, extent.most_rows),
        };
        let overview = if extent.events.is_empty() { extent.most_rows } else { 0 };
        let whole = |events: Vec<Symbol>| WholeSequence {
            probability: model.sequence_probability(&events),
            events: names(&events),
        };
        Self {
            class,
            history: model.history(),
            profiles: model.profile_count(),
            steps: model.profiles().map(<[_]>::len).sum(),
            distinct_events,
            first: Next::after(&[EDGE], model, profiles, overview),
            events: chosen.iter().map(event).collect(),
            likeliest: model
                .likeliest_sequences(overview.min(MOST_SEQUENCES))
                .into_iter()
                .map(whole)
                .collect(),
            untouched: None,
        }
    }

    pub fn with_untouched(self, untouched: Option<Untouched>) -> Self {
        Self { untouched, ..self }
    }

    /// Graphviz's language: the transitions from one event to the next.
    pub fn to_dot(&self) -> String {
        let quote = |name: &str| format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\""));
        let mut dot = "digraph usage {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n".to_owned();
        dot += "  \"INIT\" [shape=circle];\n  \"FINAL\" [shape=doublecircle];\n";
        let onward = self.events.iter().map(|event| (&*event.name, &event.next));
        for (from, all) in [("INIT", &self.first)].into_iter().chain(onward) {
            for Next { event, probability, .. } in all {
                let (from, to, width) = (quote(from), quote(event), 0.5 + 3.0 * probability);
                let _ = writeln!(dot, "  {from} -> {to} [label=\"{probability:.3}\", penwidth={width:.2}];");
            }
        }
        dot + "}\n"
    }

    /// One page that needs no other file, to explore these models in.
    pub fn page(models: &[Self]) -> String {
        #[derive(Template)]
        #[template(path = "model.html")]
        struct Page<'a> {
            models: &'a [ModelReport<'a>],
        }
        Page { models }.render().expect("the template formats only strings and numbers")
    }
}

/// Four decimals, or an exponent where those would all be zero.
pub fn chance(probability: f64) -> String {
    if probability == 0.0 || probability >= 1e-4 {
        format!("{probability:.4}")
    } else {
        format!("{probability:.1e}")
    }
}

impl fmt::Display for Next<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  {:>7}  {:>15}  {}", chance(self.probability), self.count, self.event)
    }
}

impl fmt::Display for ModelReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = if self.class.is_empty() { String::new() } else { format!("Class {}: ", self.class) };
        let (profiles, steps) = (counted(self.profiles, "profile"), counted(self.steps, "step"));
        let events = counted(self.distinct_events, "event");
        writeln!(f, "{who}{profiles}, {steps}, {events}; histories of up to {}.", self.history)?;
        if !self.first.is_empty() {
            writeln!(f, "\nFirst events")?;
            self.first.iter().try_for_each(|next| writeln!(f, "{next}"))?;
        }
        for EventReport { name, count, prior, table, next } in &self.events {
            writeln!(
                f,
                "\nEvent {name}: prior {}, taken {}\n After",
                chance(*prior),
                counted(count, "time")
            )?;
            for TableRow { history, count, out_of, probability } in table.named_rows() {
                let share = format!("{count} of {out_of}");
                writeln!(f, "  {:>7}  {share:>15}  {}", chance(probability), history.join(" "))?;
            }
            writeln!(f, " Followed by")?;
            next.iter().try_for_each(|next| writeln!(f, "{next}"))?;
        }
        if !self.likeliest.is_empty() {
            writeln!(f, "\nLikeliest whole sequences")?;
        }
        for WholeSequence { events, probability } in &self.likeliest {
            writeln!(f, "  {:>7}  {}", chance(*probability), events.join(" "))?;
        }
        if let Some(Untouched { events, of_events, edges, of_edges }) = &self.untouched {
            writeln!(
                f,
                "\nNo user took {edges} of the {of_edges} edges, nor {} of the {of_events} events",
                events.len()
            )?;
            events.iter().try_for_each(|event| writeln!(f, "  {event}"))?;
        }
        Ok(())
    }
}
