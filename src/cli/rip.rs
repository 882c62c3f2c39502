use std::path::PathBuf;
use std::time::Duration;

use gallivant::campaign::{Limits, Settings};
use gallivant::formats::{flow_graph_xml, write_whole};
use gallivant::report::counted;
use gallivant::workflow::{Run, rip};

use super::app::AppArgs;
use super::{Console, TROUBLE, on_signals};

/// Walk an application into an event-flow graph, in GUITAR's XML
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant rip notes.rhai --out notes.efg")]
pub struct Args {
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "gallivant.efg")]
    out: PathBuf,

    /// The folder for the walk's own results, with any faults that it meets
    #[arg(long, value_name = "DIR", default_value = "gallivant-out")]
    results: PathBuf,

    /// Stop after this long, even if new events keep coming
    #[arg(long, default_value = "10m")]
    time: humantime::Duration,

    /// Run this many workers at once
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "show")]
    jobs: std::num::NonZeroUsize,

    #[command(flatten)]
    app: AppArgs,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let limits = Limits { time: Some(self.time.into()), ..Limits::default() };
        let run = Run {
            setup: self.app.setup()?,
            protocol: self.app.protocol,
            settings: Settings { limits, jobs: self.jobs, linger: Duration::ZERO, ..Settings::default() },
            out: self.results.clone(),
            triage_time: Duration::ZERO,
            stop_exploring: on_signals()?.0,
            ..Run::default()
        };
        let (graph, outcome) = rip(run, &|news| console.tell(news))?;
        console.summarise(&outcome.summary, &self.results);
        if outcome.summary.problem.is_some() {
            return Ok(TROUBLE);
        }
        write_whole(&self.out, flow_graph_xml(&graph).as_bytes())?;
        console.say(format_args!(
            "Wrote {} and {} to {}.",
            counted(graph.events.len(), "event"),
            counted(graph.edges(), "edge"),
            self.out.display()
        ));
        Ok(outcome.summary.exit_status())
    }
}
