//! Records one sitting of a person.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::{Error, with_room_for_scripts};
use crate::campaign::{self, Launcher, Setup, without_secrets};
use crate::driver::{Cancel, Listened};
use crate::formats::{Sequence, write_whole};
use crate::protocol::{Host, Progress};
use crate::ui::{Cue, Step, Transcript};

const GLANCE: Duration = Duration::from_millis(50);
/// An application that a person is using is never ended for being slow.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone, Default)]
pub struct Record {
    pub protocol: Option<PathBuf>,
    /// Its driver must show the application.
    pub setup: Setup,
    /// The folder of profiles.
    pub out: PathBuf,
    /// Saves texts as they were typed, and not as others of their class.
    pub keeps_text: bool,
    /// Runs the application in a sandbox, which goes with all that was done in it.
    pub is_sandboxed: bool,
    /// Asks the application to close, which lets it offer to save.
    pub close: Cancel,
    /// Ends it at once.
    pub cancel: Cancel,
}

pub struct Recorded {
    pub file: PathBuf,
    pub steps: usize,
    /// Where the person's files are, if in a home that the protocol has prepared.
    pub home: Option<PathBuf>,
}

impl Record {
    /// The profile is saved after each step. `on_step` is told of it once it is final, and of nothing when the
    /// application is ready.
    pub fn execute(&self, on_step: &(dyn Fn(Option<&Step>) + Sync)) -> Result<Recorded, Error> {
        with_room_for_scripts(|| {
            let protocol = Host::default().load(self.protocol.as_deref())?;
            let name =
                humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace([':', '.'], "-");
            let file = self.out.join(format!("{name}.xml"));
            fs_err::create_dir_all(&self.out)?;
            // A reset must not write over the person's own files.
            let prepared = (protocol.resets() && !self.is_sandboxed)
                .then(|| std::path::absolute(self.out.join(".homes").join(name)))
                .transpose()?;
            prepared.iter().try_for_each(fs_err::create_dir_all)?;
            let home = prepared.clone().or_else(std::env::home_dir).filter(|_| !self.is_sandboxed);
            let isolated = self.setup.isolated && self.is_sandboxed;
            let setup = Setup {
                isolated,
                home,
                is_for_person: true,
                freeze_timeout: Some(NEVER),
                ..self.setup.clone()
            };

            protocol.before_campaign()?;
            let mut launcher = Launcher::new(&setup, &self.cancel);
            let mut stage = launcher.open(&protocol, 0)?;
            on_step(None);
            let (mut transcript, mut told, mut has_asked) = (Transcript::new(self.keeps_text), 0, false);
            loop {
                let is_closing = self.close.is_cancelled() && !std::mem::replace(&mut has_asked, true);
                let Listened { deeds, is_over } = match stage.instance().listen(GLANCE, is_closing) {
                    Err(_) if self.cancel.is_cancelled() => break,
                    listened => listened.map_err(campaign::Error::from)?,
                };
                if !deeds.is_empty() {
                    deeds.into_iter().for_each(|deed| transcript.note(deed));
                    let profile = Sequence {
                        cues: transcript.steps().iter().cloned().map(Cue::Step).collect(),
                        expected: None,
                    };
                    write_whole(&file, without_secrets(&protocol, profile.to_profile_xml()).as_bytes())?;
                }
                let is_over = is_over || self.cancel.is_cancelled();
                let settled = transcript.steps().len().saturating_sub(usize::from(!is_over)).max(told);
                transcript.steps()[std::mem::replace(&mut told, settled)..settled]
                    .iter()
                    .for_each(|step| on_step(Some(step)));
                if is_over {
                    break;
                }
            }
            launcher.close(stage, Progress::default())?;
            protocol.after_campaign(Progress::default())?;
            Ok(Recorded { file, steps: transcript.steps().len(), home: prepared })
        })
    }
}
