use super::{Console, TROUBLE};

/// Say what this machine lacks, and how to install it
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let diagnosis = gallivant::workflow::doctor();
        for needed in &diagnosis.requirements {
            let purpose = needed.only_for.map(|toolkit| format!(", only for {toolkit}")).unwrap_or_default();
            console.say(format_args!(
                "{:8}{}{purpose}",
                if needed.is_met { "ok" } else { "missing" },
                needed.what
            ));
        }
        match &diagnosis.sandbox {
            Ok(()) => console.say("ok      the sandbox"),
            Err(why) => console.say(format_args!("missing the sandbox: {why}")),
        }
        let missing: Vec<_> = diagnosis
            .requirements
            .iter()
            .filter(|needed| !needed.is_met)
            .map(|needed| needed.packages)
            .collect();
        if !missing.is_empty() {
            console.say(format_args!("\nOn Debian or Ubuntu:\n  sudo apt-get install {}", missing.join(" ")));
        }
        Ok(if diagnosis.is_ready() { 0 } else { TROUBLE })
    }
}
