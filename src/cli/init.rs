use std::path::PathBuf;

use super::Console;

/// Write a short commented protocol for an application
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant init notes.rhai -- mousepad")]
pub struct Args {
    /// The file to write
    #[arg(default_value = "gallivant.rhai")]
    protocol: PathBuf,

    /// The command that starts the application
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        gallivant::workflow::init(&self.protocol, &self.command)?;
        console.say(format_args!(
            "Wrote {0}. Next: gallivant spy {0}, or gallivant run {0}",
            self.protocol.display()
        ));
        Ok(0)
    }
}
