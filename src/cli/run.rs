use std::path::PathBuf;
use std::sync::Arc;

use gallivant::campaign::{Limits, Settings, Suite};
use gallivant::finding::Severity;
use gallivant::store::Shard;
use gallivant::strategy::StrategyName;
use gallivant::workflow::Run;
use rand::RngExt;

use super::app::AppArgs;
use super::profiles::ProfileArgs;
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

    /// The same seed gives the same sequences, whatever earlier campaigns have tried [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How to choose actions [default: explore, and usage with --profiles]
    #[arg(long, value_name = "NAME", value_parser = one_of::<StrategyName>(), requires_if("usage", "profiles"))]
    strategy: Option<StrategyName>,

    /// Run this many workers at once
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "show")]
    jobs: std::num::NonZeroUsize,

    /// Do one of N parts of the work, which `merge` joins
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Explore where these users go, and rank the findings by that
    #[arg(long, value_name = "PATH", help_heading = "Usage")]
    profiles: Vec<PathBuf>,

    /// The share of choices that leave the users' ways
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().stray, value_parser = share, requires = "profiles", help_heading = "Usage")]
    stray: f64,

    /// Run these tests or profiles, in place of exploring
    #[arg(long, value_name = "PATH", conflicts_with_all = ["strategy", "length"], help_heading = "Usage")]
    tests: Vec<PathBuf>,

    /// Do not also try each field with the eight classes of text
    #[arg(long, requires = "tests", help_heading = "Usage")]
    as_written: bool,

    /// The results of the same tests on another version, to compare the screens with
    #[arg(long, value_name = "DIR", requires = "tests", help_heading = "Usage")]
    baseline: Option<PathBuf>,

    /// The most actions in one sequence [default: 200, and 400 on the web]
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

    #[command(flatten)]
    reading: ProfileArgs,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let given = |paths: Vec<PathBuf>| (!paths.is_empty()).then(|| self.reading.modelling(paths));
        let usage = given(self.profiles).map(|modelling| modelling.execute()).transpose()?.map(Arc::new);
        let tests = given(self.tests).map(|modelling| modelling.import.read()).transpose()?.map(Arc::new);
        tests
            .as_deref()
            .into_iter()
            .chain(usage.iter().map(|usage| &usage.profiles))
            .for_each(|profiles| self.reading.tell_unbound(profiles, console));
        let (stop_exploring, stop_triage) = on_signals()?;
        let run = Run {
            setup: self.app.setup()?,
            protocol: self.app.protocol,
            settings: Settings {
                seed: self.seed.unwrap_or_else(|| {
                    rand::make_rng::<rand_chacha::ChaCha8Rng>().random_range(0..1_000_000)
                }),
                strategy: self
                    .strategy
                    .or(usage.is_some().then_some(StrategyName::Usage))
                    .unwrap_or_default(),
                usage,
                stray: self.stray,
                suite: tests.map(|tests| Suite { tests, varies_text: !self.as_written }),
                jobs: self.jobs,
                shard: self.shard,
                limits: Limits {
                    time: self.time.map(Into::into),
                    sequences: self.sequences,
                    actions: self.actions,
                    barren_actions: None,
                },
                length: self.length.map(Into::into),
                linger: self.linger.into(),
            },
            out: self.out,
            resume: self.resume,
            is_fresh: self.seed.is_some(),
            triage_time: self.triage_time.into(),
            fail_on: self.fail_on,
            accept: self.accept,
            baseline: self.baseline,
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
