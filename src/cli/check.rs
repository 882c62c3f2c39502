use std::path::PathBuf;

use gallivant::report::counted;

use super::Console;

/// Compile and lint a protocol, and run its oracles' examples; starts nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant check notes.rhai")]
pub struct Args {
    /// A protocol, or a file of shared patterns
    protocol: PathBuf,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let checked = gallivant::workflow::check(&self.protocol)?;
        let (file, examples) = (self.protocol.display(), counted(checked.examples, "example"));
        console
            .say(format_args!("{file} is sound; {examples} passed. Oracles: {}", checked.oracles.join(", ")));
        Ok(0)
    }
}
