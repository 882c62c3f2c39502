//! Sequences, in the `<Step>` XML of Brooks and Memon.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use quick_xml::escape::escape;

use super::step::{self, parsed, tagged, untagged};
use super::xml::{self, Element, Problem};
use super::{Error, read_text};
use crate::finding::{Finding, Fingerprint};
use crate::ui::{Cue, ForeignEvent, Step, Verb};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sequence {
    pub cues: Vec<Cue>,
    /// The fault that the steps are known to show.
    pub expected: Option<Expected>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expected {
    pub id: Fingerprint,
    pub kind: String,
    pub message: String,
    /// How long after the last step it may take to show.
    pub delay: Duration,
}

impl Sequence {
    pub fn showing(finding: &Finding, steps: &[Step]) -> Self {
        let (kind, message) = (finding.fault.kind.clone(), finding.fault.message.clone());
        Self {
            cues: steps.iter().cloned().map(Cue::Step).collect(),
            expected: Some(Expected { id: finding.id(), kind, message, delay: finding.delay }),
        }
    }

    pub fn read(file: &Path) -> Result<Self, Error> {
        let text = read_text(file)?;
        xml::parse(&text)
            .and_then(|root| Self::from_xml(&root))
            .map_err(|problem| Error::at(file, &text, problem))
    }

    pub fn to_xml(&self) -> String {
        self.to_document("Testcase")
    }

    /// The same as a sitting of a user.
    pub fn to_profile_xml(&self) -> String {
        self.to_document("Profile")
    }

    fn to_document(&self, root: &str) -> String {
        let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root} format=\"{FORMAT}\">\n");
        if let Some(Expected { id, kind, message, delay }) = &self.expected {
            let (kind, delay, message) = (escape(kind), delay.as_millis(), tagged("Message", message));
            let _ = writeln!(
                xml,
                "  <Finding id=\"{id}\" kind=\"{kind}\" delay-ms=\"{delay}\">\n    {message}\n  </Finding>"
            );
        }
        xml.extend(self.cues.iter().map(step::element));
        format!("{xml}</{root}>\n")
    }

    fn from_xml(root: &Element) -> Result<Self, Problem> {
        check_root(root)?;
        root.children.iter().try_for_each(check_child)?;
        Ok(Self {
            cues: root.all("Step").map(runnable).collect::<Result<_, _>>()?,
            expected: root.all("Finding").next().map(read_expected).transpose()?,
        })
    }
}

pub(super) fn check_root(root: &Element) -> Result<(), Problem> {
    if !matches!(&*root.name, "Testcase" | "Profile") {
        Err(root.problem(format!("a sequence is a <Testcase> or a <Profile>, not a <{}>", root.name)))
    } else if root.attribute("format").is_some_and(|format| format != FORMAT.to_string()) {
        Err(root.problem("it was written by a newer Gallivant; upgrade to read it"))
    } else {
        Ok(())
    }
}

/// A misspelt step that was passed over would make a fault seem gone.
pub(super) fn check_child(child: &Element) -> Result<(), Problem> {
    match &*child.name {
        "Step" | "Finding" => Ok(()),
        stranger => Err(child.problem(format!("expected <Step>, not <{stranger}>"))),
    }
}

/// A sequence is for replaying, so each of its steps must say how.
fn runnable(element: &Element) -> Result<Cue, Problem> {
    match step::read(element)? {
        Cue::Foreign(ForeignEvent { action, component, .. }, None) => {
            Err(element.problem(match action.parse::<Verb>() {
                Err(why) if !action.is_empty() => why,
                _ => format!("`{component}` has no selector; `generate --selectors` gives it one"),
            }))
        }
        cue => Ok(cue),
    }
}

fn read_expected(finding: &Element) -> Result<Expected, Problem> {
    let attribute =
        |name| finding.attribute(name).ok_or_else(|| finding.problem(format!("<Finding> lacks `{name}`")));
    Ok(Expected {
        id: parsed(finding, attribute("id")?)?,
        kind: attribute("kind")?.to_owned(),
        message: untagged(finding.child("Message")?)?,
        delay: Duration::from_millis(parsed::<u32>(finding, attribute("delay-ms").unwrap_or("0"))?.into()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::{Binding, DropTarget, Event, Pick, Spot, Text, TextClass, Trial};

    fn typing(text: &str) -> Sequence {
        let pick = Some(Pick::Item { index: 2, text: text.to_owned() });
        let step = Step {
            event: Event { window: "<main>".into(), widget: "list/textbox".into(), verb: Verb::Type },
            label: text.to_owned(),
            pick: pick.clone(),
            text: Some(Text { value: text.to_owned(), class: Some(TextClass::Special), secret: false }),
            at: Some(Spot::Pixels(-3, 4)),
            drop: Some(DropTarget {
                widget: "bin".into(),
                label: "the bin".into(),
                pick,
                at: Some(Spot::Percent(1, 99)),
            }),
            trial: Some(Trial { property: "undo".into(), step: 1 }),
        };
        let expected = Expected {
            id: Fingerprint::of(&[]),
            kind: "a b".into(),
            message: text.into(),
            delay: Duration::from_secs(2),
        };
        let binding = Binding::new(Verb::Type, vec!["textbox".into(), "#name".into()], step.text.clone());
        let foreign = Cue::Foreign(
            ForeignEvent { component: "enter name".into(), ..ForeignEvent::default() },
            binding.ok(),
        );
        Sequence { cues: vec![Cue::Step(step), foreign], expected: Some(expected) }
    }

    fn read(content: impl AsRef<[u8]>) -> Result<Sequence, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        Sequence::read(file.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn any_text_comes_back_exactly() {
        for text in [
            "",
            " a ",
            "two\r\nlines\t",
            "\0\u{1b}[2J\u{7f}\u{ffff}",
            "]]></Value>&amp;\"'\\",
            "Zoë 漢字 🦦 {0}",
        ] {
            assert_eq!(read(typing(text).to_xml()), Ok(typing(text)));
        }
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let saved = format!("\u{feff}{}", typing("two\nlines").to_xml().replace('\n', "\r\n"));
        let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(saved), Ok(typing("two\nlines")));
        assert_eq!(read(utf16), Ok(typing("two\nlines")));
    }

    #[test]
    fn no_truncated_file_passes_for_a_shorter_sequence() {
        let xml = typing("a").to_xml();
        assert!((0..xml.trim_end().len()).all(|length| read(&xml[..length]).is_err()));
    }

    #[test]
    fn a_bad_file_is_refused_with_its_place() {
        let error = |xml: &str| read(xml).unwrap_err();
        assert!(
            error("<html/>").ends_with("line 1: a sequence is a <Testcase> or a <Profile>, not a <html>")
        );
        assert!(error("<Testcase>\n<step/></Testcase>").ends_with("line 2: expected <Step>, not <step>"));
        assert!(
            error(&typing("a").to_xml().replace(">type</A", ">tipe</A")).ends_with("did you mean `type`?")
        );
        assert!(error("<Testcase format=\"2\"/>").contains("newer Gallivant"));
        assert!(
            error("<!DOCTYPE a [<!ENTITY x SYSTEM \"/etc/passwd\">]><Testcase>&x;</Testcase>")
                .contains("entity")
        );
        assert!(error(&"<a>".repeat(1_000_000)).ends_with("elements nest more than 32 deep"));
    }
}
