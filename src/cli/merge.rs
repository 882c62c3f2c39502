use std::path::PathBuf;

use super::Console;

/// Join the results of several runs or shards, each finding once
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant merge shards/* --out gallivant-out")]
pub struct Args {
    /// Their results folders, which are left as they are
    #[arg(required = true, value_name = "DIR")]
    parts: Vec<PathBuf>,

    /// The folder for the joined results; earlier results there are moved aside
    #[arg(long, value_name = "DIR", default_value = "gallivant-out")]
    out: PathBuf,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let summary = gallivant::workflow::merge(&self.parts, &self.out)?;
        console.summarise(&summary, &self.out);
        Ok(summary.exit_status())
    }
}
