use gallivant::driver::{Lack, Requirement};

use super::{Console, TROUBLE};

/// Say what this machine lacks, and how to install it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gallivant doctor")]
pub struct Args {}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let diagnosis = gallivant::workflow::doctor();
        let mut missing = Vec::new();
        for Requirement { what, only_for, lack } in &diagnosis.requirements {
            let purpose = only_for.map(|toolkit| format!(", only for {toolkit}")).unwrap_or_default();
            match lack {
                None => console.say(format_args!("ok      {what}{purpose}")),
                Some(Lack::Reason(why)) => console.say(format_args!("missing {what}{purpose}: {why}")),
                Some(Lack::Packages(packages)) => {
                    console.say(format_args!("missing {what}{purpose}"));
                    missing.push(*packages);
                }
            }
        }
        match &diagnosis.sandbox {
            Ok(()) => console.say("ok      the sandbox"),
            Err(why) => console.say(format_args!("missing the sandbox: {why}")),
        }
        if !missing.is_empty() {
            console.say(format_args!("\nOn Debian or Ubuntu:\n  sudo apt-get install {}", missing.join(" ")));
        }
        Ok(if diagnosis.is_ready() { 0 } else { TROUBLE })
    }
}
