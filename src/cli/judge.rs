use std::path::PathBuf;

use gallivant::finding::Severity;
use gallivant::workflow::Judge;

use super::{Console, one_of};

/// Apply oracles to a campaign's stored screens; starts nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant judge gallivant-out notes.rhai")]
pub struct Args {
    /// The campaign's results folder
    dir: PathBuf,

    /// The protocol [default: the one stored with the campaign]
    protocol: Option<PathBuf>,

    /// The least severity that makes the exit status 1 [default: as for the run]
    #[arg(long, value_name = "SEVERITY", value_parser = one_of::<Severity>())]
    fail_on: Option<Severity>,

    /// A file of finding ids, one a line, that do not count [default: as for the run]
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let judge =
            Judge { out: self.dir, protocol: self.protocol, fail_on: self.fail_on, accept: self.accept };
        let (judgement, summary) = judge.execute()?;
        console.judged(&judgement);
        console.summarise(&summary, &judge.out);
        Ok(summary.verdict())
    }
}
