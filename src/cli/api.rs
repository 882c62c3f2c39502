use gallivant::protocol::{definitions, reference};

use super::Console;

/// Print the reference of the functions that protocols can call
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant api --definitions > gallivant.d.rhai")]
pub struct Args {
    /// Print a Rhai definition file for editors instead
    #[arg(long)]
    definitions: bool,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        console.say(if self.definitions { definitions() } else { reference() }.trim_end());
        Ok(0)
    }
}
