use std::path::PathBuf;

use gallivant::formats::{read_flow_graph, write_profiles};
use gallivant::report::counted;

use super::Console;
use super::profiles::ProfileArgs;

/// Carry profiles or tests over to a changed interface; starts nothing
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gallivant rip notes.rhai --out new.efg\n  gallivant carry profiles/ --efg new.efg --out carried/"
)]
pub struct Args {
    /// Files, or folders of them
    #[arg(required = true)]
    profiles: Vec<PathBuf>,

    /// The new version's event-flow graph, from `rip`
    #[arg(long, value_name = "FILE")]
    efg: PathBuf,

    /// The old version's, with which more renamings are found
    #[arg(long, value_name = "FILE")]
    old_efg: Option<PathBuf>,

    /// A new folder for the profiles
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    reading: ProfileArgs,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let (new, old) =
            (read_flow_graph(&self.efg)?, self.old_efg.as_deref().map(read_flow_graph).transpose()?);
        let (profiles, carried) =
            new.carry(&self.reading.modelling(self.profiles).import.read()?, old.as_ref());
        write_profiles(&profiles, &self.out)?;
        carried.matched.iter().for_each(|(old, new)| console.say(format_args!("{old} is now {new}")));
        carried
            .unmatched
            .iter()
            .for_each(|old| console.say(format_args!("{old} has no match, and is kept as it was")));
        console.say(format_args!(
            "Wrote {} into {}.",
            counted(profiles.len(), "profile"),
            self.out.display()
        ));
        Ok(0)
    }
}
