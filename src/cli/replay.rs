use std::path::PathBuf;
use std::time::Duration;

use gallivant::campaign::News;
use gallivant::driver::Cancel;
use gallivant::workflow::{Replay, Replayed, Verdict};

use super::app::AppArgs;
use super::console::headline;
use super::{Console, TROUBLE};

/// The pause before each step when someone is watching.
const WATCHABLE: Duration = Duration::from_millis(700);

/// Run a finding's sequence again, or a folder of them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gallivant replay gallivant-out/findings/6a2b9634/sequence.xml notes.rhai\n  gallivant replay tests/gui/ -- mousepad\n\nExit status: 0 the fault is gone, 1 it shows, 2 the sequence can no longer be run."
)]
pub struct Args {
    /// A sequence file, or a folder of findings
    sequence: PathBuf,

    /// Pause before each step [default: 700ms with --show, else none]
    #[arg(long, value_name = "TIME")]
    pause: Option<humantime::Duration>,

    /// Wait for Enter before each step
    #[arg(long)]
    step: bool,

    /// How long a step waits for its widget
    #[arg(long, value_name = "TIME", default_value = "5s")]
    patience: humantime::Duration,

    #[command(flatten)]
    app: AppArgs,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let usual_pause = if self.app.show && !self.step { WATCHABLE } else { Duration::ZERO };
        let replay = Replay {
            path: self.sequence,
            setup: self.app.setup()?,
            protocol: self.app.protocol,
            pace: self.pause.map_or(usual_pause, Into::into),
            patience: self.patience.into(),
            // A prompt cannot be interrupted, so there Ctrl-C keeps its usual, final meaning.
            cancel: if self.step { Cancel::default() } else { super::on_signals()?.0 },
        };
        let announce = |news: News| {
            if let News::Replaying { number, step } = news {
                console.note(format_args!("{number:>4}. {step}{}", if self.step { "  [Enter]" } else { "" }));
                if self.step {
                    let _ = std::io::stdin().read_line(&mut String::new());
                }
            }
        };
        let results = replay.execute(&announce, &|replayed| tell(console, replayed))?;
        Ok(results.iter().map(|replayed| replayed.verdict.exit_status()).max().unwrap_or(TROUBLE))
    }
}

fn tell(console: &Console, Replayed { file, verdict, others }: &Replayed) {
    others.iter().for_each(|fault| console.note(format_args!("On the way: {}", headline(fault))));
    match verdict {
        Verdict::Gone => console.say(format_args!("{}: the fault did not show", file.display())),
        Verdict::Shown(fault) => {
            console.say(format_args!("{}: {}", file.display(), headline(fault)));
            fault.detail.lines().for_each(|line| console.say(format_args!("  | {line}")));
        }
        Verdict::Undecided(why) => console.error(format_args!("{}: {why}", file.display())),
    }
}
