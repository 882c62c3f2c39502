use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use gallivant::formats::{read_flow_graph, stream_whole};
use gallivant::model::{EDGE, Pefg, Profiles, Symbol, UnknownEvent, Usage};
use gallivant::report::{Extent, ModelReport, Next, chance};
use gallivant::ui::{did_you_mean, printable};

use super::Console;
use super::profiles::ProfileArgs;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Dot,
    Html,
}

/// Show the Markov model of usage profiles, ask it, or export it; starts nothing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gallivant model profiles/ --out model.html\n  gallivant model clicks.csv --after \"INIT search\""
)]
pub struct Args {
    /// Files, or folders of them: XML, CSV, matrices, Chrome recordings, or one sequence a line
    #[arg(required = true)]
    profiles: Vec<PathBuf>,

    /// Show this event's whole table
    #[arg(long, value_name = "NAME")]
    event: Vec<String>,

    /// Show what follows these events, the first of which may be INIT
    #[arg(long, value_name = "EVENTS", conflicts_with_all = ["event", "format", "out", "efg"])]
    after: Option<String>,

    /// Show the probability of a whole sitting of these events
    #[arg(long, value_name = "EVENTS", conflicts_with_all = ["event", "format", "out", "efg"])]
    sequence: Option<String>,

    /// Show only this class of user
    #[arg(long, value_name = "NAME")]
    class: Option<String>,

    /// An event-flow graph, to show what no user touches
    #[arg(long, value_name = "FILE")]
    efg: Option<PathBuf>,

    /// Cut each list to its commonest entries [default: 10 in text, 40 in the page, else all]
    #[arg(long, value_name = "N")]
    top: Option<std::num::NonZeroUsize>,

    /// [default: by the ending of --out, else text]
    #[arg(long)]
    format: Option<Format>,

    /// Write to this file, not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    reading: ProfileArgs,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let graph = self.efg.as_deref().map(read_flow_graph).transpose()?;
        let usage = self.reading.modelling(self.profiles.clone()).execute()?;
        let (profiles, models) = (&usage.profiles, self.models(&usage)?);
        if self.after.is_some() || self.sequence.is_some() {
            self.answer(models[0].1, profiles, console)?;
            return Ok(0);
        }
        let by_ending = || clap::ValueEnum::from_str(self.out.as_ref()?.extension()?.to_str()?, true).ok();
        let format = self.format.or_else(by_ending).unwrap_or(Format::Text);
        let extent = self.extent(format, profiles)?;
        let mut untouched = graph.map(|graph| graph.untouched(&usage));
        let report = |&(class, model)| {
            ModelReport::new(class, model, profiles, &extent).with_untouched(untouched.take())
        };
        let reports: Vec<_> = models.iter().map(report).collect();
        let write = |out: &mut dyn Write| match format {
            Format::Text => {
                let texts: Vec<_> = reports.iter().map(|report| printable(&report.to_string())).collect();
                out.write_all(texts.join("\n").as_bytes())
            }
            Format::Json => {
                serde_json::to_writer(&mut *out, &BTreeMap::from([("models", &reports)]))?;
                writeln!(out)
            }
            Format::Dot => out.write_all(reports[0].to_dot().as_bytes()),
            Format::Html => out.write_all(ModelReport::page(&reports).as_bytes()),
        };
        match &self.out {
            Some(file) => stream_whole(file, write)?,
            None => console.emit(write)?,
        }
        if self.reading.has_selectors() {
            self.reading.tell_unbound(profiles, console);
        }
        Ok(0)
    }

    /// Each with the name of its class. That of all users comes first.
    fn models<'a>(&self, usage: &'a Usage) -> anyhow::Result<Vec<(&'a str, &'a Pefg)>> {
        let mut classes = usage.classes.iter().map(|class| (&*class.name, &class.model));
        let Some(wanted) = &self.class else {
            return Ok([("", &usage.model)].into_iter().chain(classes).collect());
        };
        let hint = did_you_mean(wanted, usage.classes.iter().map(|class| &class.name));
        let found = classes.find(|(name, _)| name == wanted);
        Ok(vec![found.ok_or_else(|| anyhow::anyhow!("there is no class of user `{wanted}`{hint}"))?])
    }

    fn extent(&self, format: Format, profiles: &Profiles) -> Result<Extent, UnknownEvent> {
        let events: Vec<Symbol> =
            self.event.iter().map(|name| profiles.look_up(name)).collect::<Result<_, _>>()?;
        let most_rows = self.top.map(Into::into).unwrap_or(match format {
            Format::Text if events.is_empty() => 10,
            Format::Html => 40,
            _ => usize::MAX,
        });
        Ok(Extent {
            events,
            most_rows,
            has_tables: format != Format::Dot,
            most_events: if format == Format::Html { usize::MAX } else { most_rows },
        })
    }

    fn answer(&self, model: &Pefg, profiles: &Profiles, console: &Console) -> Result<(), UnknownEvent> {
        let symbols = |names: &str| -> Result<Vec<Symbol>, _> {
            let is_edge = |name| matches!(name, "INIT" | "FINAL") && profiles.symbol(name).is_none();
            names
                .split_whitespace()
                .map(|name| if is_edge(name) { Ok(EDGE) } else { profiles.look_up(name) })
                .collect()
        };
        if let Some(past) = self.after.as_deref().map(symbols).transpose()? {
            let history = model.run(model.longest_known(&past));
            let names: Vec<&str> = history
                .iter()
                .map(|&event| if event == EDGE { "INIT" } else { profiles.name(event) })
                .collect();
            let why = if history.len() < model.recent(&past).len() {
                ", the longest part that users have been through"
            } else {
                ""
            };
            console.say(format_args!("After {}{why}", names.join(" ")));
            Next::after(history, model, profiles, self.top.map_or(10, Into::into))
                .iter()
                .for_each(|next| console.say(next));
        }
        if let Some(mut events) = self.sequence.as_deref().map(symbols).transpose()? {
            events.retain(|&event| event != EDGE);
            let (whole, opening) = (model.sequence_probability(&events), model.opening_probability(&events));
            console.say(format_args!(
                "{} as a whole sitting, {} as the start of one",
                chance(whole),
                chance(opening)
            ));
        }
        Ok(())
    }
}
