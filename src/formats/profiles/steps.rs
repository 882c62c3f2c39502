//! Profiles as `<Step>` XML: one `<Profile>` or `<Testcase>`, or any number inside one element.

use foldhash::HashMap;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::formats::xml::{self, Problem};
use crate::formats::{sequence, step};
use crate::model::{CueId, ProfilesBuilder};

const MOST_KNOWN_BYTES: usize = 32 << 20;

/// Users take the same steps again and again, so each spelling of one is understood once.
#[derive(Default)]
pub(super) struct KnownSteps {
    cues: HashMap<Box<str>, CueId>,
    bytes: usize,
}

pub(super) fn read(
    text: &str,
    class: &str,
    builder: &mut ProfilesBuilder,
    known: &mut KnownSteps,
) -> Result<(), Problem> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut wrapper, mut profile, mut sequences) = (None::<xml::Element>, None::<String>, 0);
    loop {
        let offset = reader.buffer_position() as usize;
        let event =
            reader.read_event().map_err(|error| (reader.error_position() as usize, error.to_string()))?;
        match event {
            Event::Start(start) if profile.is_some() && start.local_name().as_ref() == "Step" => {
                let skipped = reader.read_to_end(start.name());
                skipped.map_err(|error| (offset, format!("in this <Step>: {error}")))?;
                let spelling = &text[offset..reader.buffer_position() as usize];
                let cue = known.cue(spelling, builder).map_err(|(inside, why)| (offset + inside, why))?;
                builder.push(cue);
            }
            Event::Start(start) => {
                let element = xml::element(&start, offset).map_err(|error| (offset, error.to_string()))?;
                if profile.is_some() {
                    sequence::check_child(&element)?;
                    reader.read_to_end(start.name()).map_err(|error| (offset, error.to_string()))?;
                } else if let Err(problem) = sequence::check_root(&element) {
                    if sequences > 0 || matches!(&*element.name, "Profile" | "Testcase") {
                        return Err(problem);
                    } else if let Some(root) = wrapper.replace(element) {
                        return sequence::check_root(&root);
                    }
                } else {
                    (profile, sequences) = (Some(element.name), sequences + 1);
                }
            }
            Event::End(_) if profile.take().is_some() => builder.end(class),
            Event::End(_) if sequences > 0 => wrapper = None,
            Event::End(_) => return wrapper.iter().try_for_each(sequence::check_root),
            Event::Eof => {
                return match profile.or(wrapper.map(|open| open.name)) {
                    Some(name) => Err((offset, format!("the file ends inside <{name}>"))),
                    None if sequences == 0 => Err((0, "it holds no XML".to_owned())),
                    None => Ok(()),
                };
            }
            Event::GeneralRef(_) => {
                return Err((offset, "an entity stands where a <Step> belongs".to_owned()));
            }
            _ => {}
        }
    }
}

impl KnownSteps {
    fn cue(&mut self, spelling: &str, builder: &mut ProfilesBuilder) -> Result<CueId, Problem> {
        if let Some(&cue) = self.cues.get(spelling) {
            return Ok(cue);
        }
        let cue = builder.cue(step::read(&xml::parse(spelling)?)?);
        if self.bytes < MOST_KNOWN_BYTES {
            self.bytes += spelling.len();
            self.cues.insert(spelling.into(), cue);
        }
        Ok(cue)
    }
}
