use std::path::PathBuf;

use gallivant::report::counted;
use gallivant::workflow::Record;

use super::app::AppArgs;
use super::{Console, on_signals};

/// Use an application yourself, and save the sitting as a profile
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant record notes.rhai --out profiles/")]
pub struct Args {
    /// The folder of profiles
    #[arg(long, value_name = "DIR", default_value = "profiles")]
    out: PathBuf,

    /// Save what you type as it is, and not only its class; never a password
    #[arg(long)]
    keep_text: bool,

    /// Work in a sandbox, which is thrown away with all that you did in it
    #[arg(long)]
    sandbox: bool,

    #[command(flatten)]
    app: AppArgs,
}

impl Args {
    pub fn execute(mut self, console: &Console) -> anyhow::Result<u8> {
        self.app.show = true;
        let (close, cancel) = on_signals()?;
        let setup = self.app.setup()?;
        let record = Record {
            setup,
            protocol: self.app.protocol,
            out: self.out,
            keeps_text: self.keep_text,
            is_sandboxed: self.sandbox,
            close,
            cancel,
        };
        let recorded = record.execute(&|step| match step {
            Some(step) => console.note(format_args!("  {step}")),
            None => console.note(
                "Recording. Close the application to end. Ctrl-C asks it to close, and a second one ends it.",
            ),
        })?;
        recorded.home.iter().for_each(|home| {
            console.say(format_args!("The files of this sitting are in {}.", home.display()))
        });
        anyhow::ensure!(recorded.steps > 0, "nothing was done, so no profile was saved");
        console.say(format_args!(
            "Saved {} as {}.",
            counted(recorded.steps, "step"),
            recorded.file.display()
        ));
        Ok(0)
    }
}
