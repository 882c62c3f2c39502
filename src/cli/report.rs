use std::path::PathBuf;

use super::Console;

/// Build a campaign's reports anew from its store
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant report gallivant-out")]
pub struct Args {
    /// The campaign's results folder
    #[arg(default_value = "gallivant-out")]
    dir: PathBuf,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let summary = gallivant::workflow::report(&self.dir)?;
        console.summarise(&summary, &self.dir);
        Ok(summary.verdict())
    }
}
