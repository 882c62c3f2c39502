use std::num::NonZeroUsize;
use std::path::PathBuf;

use gallivant::formats::{SuiteFormat, read_flow_graph, write_suite};
use gallivant::model::{Method, Prerequisite, Profiles, Recipe, Suite};
use gallivant::report::counted;

use super::profiles::ProfileArgs;
use super::{Console, one_of};

const DEFAULT_OUT: &str = "gallivant-tests";

/// Turn usage profiles into a small suite of tests; starts nothing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gallivant generate profiles/ --out tests/\n  gallivant generate clicks.csv --max-steps 500 --format lines"
)]
pub struct Args {
    /// Files, or folders of them: XML, CSV, matrices, Chrome recordings, or one sequence a line
    #[arg(required = true)]
    profiles: Vec<PathBuf>,

    /// Which tests to make
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of::<Method>())]
    method: Method,

    /// The most steps in the whole suite
    #[arg(long, value_name = "N")]
    max_steps: Option<NonZeroUsize>,

    /// The most tests [default: 100 for `likely` and `rare`, if nothing else limits them]
    #[arg(long, value_name = "N")]
    max_tests: Option<NonZeroUsize>,

    /// A prerequisite, such as "Open or New before Save"
    #[arg(long, value_name = "RULE")]
    require: Vec<Prerequisite>,

    /// An event-flow graph: `rare` then tests its edges that no user took
    #[arg(long, value_name = "FILE")]
    efg: Option<PathBuf>,

    /// The form of the suite; `lines` goes to standard output unless there is an --out
    #[arg(long, default_value_t, value_parser = one_of::<SuiteFormat>())]
    format: SuiteFormat,

    /// The folder for the suite; an earlier one there is moved aside [default: gallivant-tests]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    #[command(flatten)]
    reading: ProfileArgs,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        anyhow::ensure!(
            self.efg.is_none() || self.method == Method::Rare,
            "only `--method rare` uses an --efg"
        );
        let recipe = Recipe {
            method: self.method,
            max_steps: self.max_steps.map(Into::into),
            max_tests: self.max_tests.map(Into::into),
            prerequisites: self.require,
            flow_graph: self.efg.as_deref().map(read_flow_graph).transpose()?,
        };
        let usage = self.reading.modelling(self.profiles).execute()?;
        let suite = usage.generate(&recipe)?;
        anyhow::ensure!(
            !suite.tests.is_empty(),
            "no test fits the limits and prerequisites, so no suite was written"
        );
        if self.format == SuiteFormat::Lines && self.out.is_none() {
            console.emit(|out| suite.lines().try_for_each(|test| writeln!(out, "{test}")))?;
        } else {
            let out = self.out.unwrap_or(DEFAULT_OUT.into());
            write_suite(&suite, self.format, &out)?;
            console.note(format_args!("Wrote the suite into {}.", out.display()));
        }
        if self.format != SuiteFormat::Lines || self.reading.has_selectors() {
            self.reading.tell_unbound(&usage.profiles, console);
        }
        describe(&suite, &usage.profiles, console);
        Ok(0)
    }
}

fn describe(suite: &Suite, profiles: &Profiles, console: &Console) {
    console.note(format_args!(
        "{} of {}, from {} of {}: {:.2}% of their size.\nThey cover {}.",
        counted(suite.tests.len(), "test"),
        counted(suite.steps(), "step"),
        counted(profiles.len(), "profile"),
        counted(profiles.steps(), "step"),
        100.0 * suite.steps() as f64 / profiles.steps() as f64,
        suite.coverage
    ));
    suite
        .coverage_by_class
        .iter()
        .for_each(|(class, coverage)| console.note(format_args!("  {class}: {coverage}")));
    if suite.unreached > 0 {
        console.note(format_args!(
            "No test reaches {} of the users' {}.",
            suite.unreached,
            counted(profiles.alphabet().len(), "event")
        ));
    }
    if suite.left_out > 0 {
        console.note(format_args!(
            "Left out {} whose prerequisites no known way meets.",
            counted(suite.left_out, "test")
        ));
    }
}
