use std::path::PathBuf;

use gallivant::campaign::{Limits, Settings};
use gallivant::finding::Severity;
use gallivant::strategy::StrategyName;
use gallivant::workflow::Run;
use rand::RngExt;

use super::app::AppArgs;
use super::{Console, on_signals, one_of};

/// Explore an application, then confirm and shrink what is found
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gallivant run -- mousepad\n  gallivant run --url http://localhost:3000\n  gallivant run notes.rhai --time 8h"
)]
pub struct Args {
    /// The results folder; earlier results there are moved aside
    #[arg(long, value_name = "DIR", default_value = "gallivant-out")]
    out: PathBuf,

    /// Go on with the campaign in the results folder
    #[arg(long)]
    resume: bool,

    /// The same seed gives the same sequences [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How to choose actions
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of::<StrategyName>())]
    strategy: StrategyName,

    /// The most actions in one sequence [default: 100, and 400 on the web]
    #[arg(long, value_name = "N")]
    length: Option<std::num::NonZeroUsize>,

    /// Explore for this long, such as 90s or 8h [default: 2m, if nothing else stops it]
    #[arg(long, help_heading = "When to stop")]
    time: Option<humantime::Duration>,

    /// Stop after this many sequences
    #[arg(long, value_name = "N", help_heading = "When to stop")]
    sequences: Option<u64>,

    /// Stop after this many actions
    #[arg(long, value_name = "N", help_heading = "When to stop")]
    actions: Option<u64>,

    /// How long to watch for a late fault after each sequence
    #[arg(long, value_name = "TIME", default_value = "3s", help_heading = "Findings")]
    linger: humantime::Duration,

    /// The time for confirming and shrinking; 0s skips them
    #[arg(long, value_name = "TIME", default_value = "2m", help_heading = "Findings")]
    triage_time: humantime::Duration,

    /// The least severity that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "low", value_parser = one_of::<Severity>(), help_heading = "Findings")]
    fail_on: Severity,

    /// A file of finding ids, one a line, that do not count
    #[arg(long, value_name = "FILE", help_heading = "Findings")]
    accept: Option<PathBuf>,

    #[command(flatten)]
    app: AppArgs,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let (stop_exploring, stop_triage) = on_signals()?;
        let run = Run {
            setup: self.app.setup()?,
            protocol: self.app.protocol,
            settings: Settings {
                seed: self.seed.unwrap_or_else(|| {
                    rand::make_rng::<rand_chacha::ChaCha8Rng>().random_range(0..1_000_000)
                }),
                strategy: self.strategy,
                limits: Limits {
                    time: self.time.map(Into::into),
                    sequences: self.sequences,
                    actions: self.actions,
                },
                length: self.length.map(Into::into),
                linger: self.linger.into(),
            },
            out: self.out,
            resume: self.resume,
            triage_time: self.triage_time.into(),
            fail_on: self.fail_on,
            accept: self.accept,
            stop_exploring,
            stop_triage,
        };
        let outcome = run.execute(&|news| console.tell(news))?;
        for selector in &outcome.unmatched {
            console.note(format_args!(
                "{}:{}:{}: this selector never matched: {}",
                selector.file, selector.line, selector.column, selector.message
            ));
        }
        console.summarise(&outcome.summary, &run.out);
        Ok(outcome.summary.exit_status())
    }
}
