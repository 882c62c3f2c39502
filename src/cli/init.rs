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
    #[arg(last = true, required_unless_present = "url")]
    command: Vec<String>,

    /// The address of a web application
    #[arg(long, value_parser = gallivant::driver::web::parse_address)]
    url: Option<url::Url>,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        gallivant::workflow::init(&self.protocol, self.url.as_ref(), &self.command)?;
        console.say(format_args!(
            "Wrote {0}. Next: gallivant spy {0}, or gallivant run {0}",
            self.protocol.display()
        ));
        Ok(0)
    }
}
