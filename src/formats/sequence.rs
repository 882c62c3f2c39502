//! Sequences, in the `<Step>` XML of Brooks and Memon.

use std::fmt::Write;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use quick_xml::escape::{escape, partial_escape};

use super::xml::{self, Element, Problem};
use super::{Error, read_text};
use crate::finding::{Finding, Fingerprint};
use crate::ui::{DropTarget, Event, Pick, Spot, Step, Text, Trial, Verb, printable};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sequence {
    pub steps: Vec<Step>,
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
            steps: steps.to_vec(),
            expected: Some(Expected { id: finding.id(), kind, message, delay: finding.delay }),
        }
    }

    pub fn read(file: &Path) -> Result<Self, Error> {
        let text = read_text(file)?;
        xml::parse(&text).and_then(|root| Self::from_xml(&root)).map_err(|(offset, problem)| {
            let line =
                text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count() + 1;
            Error::Malformed { file: file.to_owned(), line: Some(line), problem }
        })
    }

    pub fn to_xml(&self) -> String {
        let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Testcase format=\"{FORMAT}\">\n");
        if let Some(Expected { id, kind, message, delay }) = &self.expected {
            let (kind, delay, message) = (escape(kind), delay.as_millis(), tagged("Message", message));
            let _ = writeln!(
                xml,
                "  <Finding id=\"{id}\" kind=\"{kind}\" delay-ms=\"{delay}\">\n    {message}\n  </Finding>"
            );
        }
        for step in &self.steps {
            xml += "  <Step>\n";
            let Event { window, widget, verb } = &step.event;
            let is_for_window = if widget.is_empty() { "TRUE" } else { "FALSE" };
            for (tag, text) in [
                ("Window", &**window),
                ("Component", widget),
                ("Action", &verb.to_string()),
                ("WindowFlag", is_for_window),
            ] {
                let _ = writeln!(xml, "    {}", tagged(tag, text));
            }
            xml += "    <Attributes>\n";
            for (name, value) in properties(step) {
                let _ = writeln!(
                    xml,
                    "      <Property><Name>{name}</Name>{}</Property>",
                    tagged("Value", &value)
                );
            }
            xml += "    </Attributes>\n  </Step>\n";
        }
        xml + "</Testcase>\n"
    }

    fn from_xml(root: &Element) -> Result<Self, Problem> {
        if !matches!(&*root.name, "Testcase" | "Profile") {
            return Err(
                root.problem(format!("a sequence is a <Testcase> or a <Profile>, not a <{}>", root.name))
            );
        }
        if root.attribute("format").is_some_and(|format| format != FORMAT.to_string()) {
            return Err(root.problem("it was written by a newer Gallivant; upgrade to read it"));
        }
        // A misspelt step that was passed over would make a fault seem gone.
        if let Some(stranger) = root.children.iter().find(|child| !matches!(&*child.name, "Step" | "Finding"))
        {
            return Err(stranger.problem(format!("expected <Step>, not <{}>", stranger.name)));
        }
        Ok(Self {
            steps: root.all("Step").map(read_step).collect::<Result<_, _>>()?,
            expected: root.all("Finding").next().map(read_expected).transpose()?,
        })
    }
}

/// Text that XML cannot hold, or that an editor might change, is written as a JSON string.
fn tagged(tag: &str, text: &str) -> String {
    if printable(text) == text && text.trim() == text && !text.contains(['\n', '\t']) {
        return format!("<{tag}>{}</{tag}>", partial_escape(text));
    }
    let quoted = serde_json::Value::from(text).to_string();
    let escaped = |c: char| {
        if printable(&c.to_string()).chars().count() > 1 {
            format!("\\u{:04x}", c as u32)
        } else {
            c.to_string()
        }
    };
    format!(
        "<{tag} quoted=\"json\">{}</{tag}>",
        partial_escape(quoted.chars().map(escaped).collect::<String>())
    )
}

fn untagged(element: &Element) -> Result<String, Problem> {
    match element.attribute("quoted") {
        Some(_) => serde_json::from_str(&element.text).map_err(|error| element.problem(error)),
        None => Ok(element.text.trim().to_owned()),
    }
}

fn properties(step: &Step) -> Vec<(String, String)> {
    let mut properties = target_properties("", &step.label, step.pick.as_ref(), step.at);
    let mut add = |name: &str, value: String| properties.push((name.to_owned(), value));
    if let Some(text) = &step.text {
        add(if text.secret { "Secret" } else { "Text" }, text.value.clone());
        text.class.into_iter().for_each(|class| add("TextClass", class.to_string()));
    }
    if let Some(trial) = &step.trial {
        add("Property", trial.property.to_string());
        add("PropertyStep", trial.step.to_string());
    }
    if let Some(drop) = &step.drop {
        add("DropComponent", drop.widget.to_string());
        properties.extend(target_properties("Drop", &drop.label, drop.pick.as_ref(), drop.at));
    }
    properties
}

fn target_properties(
    prefix: &str,
    label: &str,
    pick: Option<&Pick>,
    at: Option<Spot>,
) -> Vec<(String, String)> {
    let mut properties = vec![("Label", label.to_owned())];
    match pick {
        Some(Pick::Item { index, text }) => {
            properties.extend([("Item", text.clone()), ("ItemIndex", index.to_string())])
        }
        Some(Pick::Twin { of }) => properties.push(("Twins", of.to_string())),
        None => {}
    }
    properties.extend(at.map(|at| ("At", at.to_string())));
    properties.into_iter().map(|(name, value)| (format!("{prefix}{name}"), value)).collect()
}

fn parsed<T: FromStr<Err: ToString>>(element: &Element, text: &str) -> Result<T, Problem> {
    text.parse().map_err(|error: T::Err| element.problem(format!("{text:?}: {}", error.to_string())))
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

/// A step's `<Property>` elements.
struct Properties<'a>(&'a Element);

impl Properties<'_> {
    fn get<T: FromStr<Err: ToString>>(&self, name: &str) -> Result<Option<T>, Problem> {
        let mut all = self.0.all("Attributes").flat_map(|attributes| attributes.all("Property"));
        let property = all.find(|property| property.all("Name").any(|own| own.text.trim() == name));
        property
            .map(|property| property.child("Value").and_then(|value| parsed(value, &untagged(value)?)))
            .transpose()
    }

    fn target(&self, prefix: &str, widget: String) -> Result<DropTarget, Problem> {
        let name = |name| format!("{prefix}{name}");
        let pick = match self.get(&name("Item"))? {
            Some(text) => Some(Pick::Item { index: self.get(&name("ItemIndex"))?.unwrap_or(0), text }),
            None => self.get(&name("Twins"))?.map(|of| Pick::Twin { of }),
        };
        let label = self.get(&name("Label"))?.unwrap_or_else(|| widget.clone());
        Ok(DropTarget { widget: widget.into(), label, pick, at: self.get(&name("At"))? })
    }
}

fn read_step(step: &Element) -> Result<Step, Problem> {
    let (properties, action) = (Properties(step), step.child("Action")?);
    let DropTarget { widget, label, pick, at } =
        properties.target("", untagged(step.child("Component")?)?)?;
    let verb = untagged(action)?.parse().map_err(|why| action.problem(why))?;
    let text = match (properties.get("Secret")?, properties.get("Text")?) {
        (Some(value), _) => Some(Text { value, class: None, secret: true }),
        (_, Some(value)) => Some(Text { value, class: properties.get("TextClass")?, secret: false }),
        _ if verb == Verb::Type => return Err(step.problem("a step that types needs the property `Text`")),
        _ => None,
    };
    let trial = properties.get::<String>("Property")?.zip(properties.get("PropertyStep")?);
    Ok(Step {
        event: Event { window: untagged(step.child("Window")?)?.into(), widget, verb },
        drop: properties.get("DropComponent")?.map(|widget| properties.target("Drop", widget)).transpose()?,
        trial: trial.map(|(property, step)| Trial { property: property.into(), step }),
        label,
        pick,
        text,
        at,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::TextClass;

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
        Sequence { steps: vec![step], expected: Some(expected) }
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
        assert!(error(&typing("a").to_xml().replace(">type<", ">tipe<")).ends_with("did you mean `type`?"));
        assert!(error("<Testcase format=\"2\"/>").contains("newer Gallivant"));
        assert!(
            error("<!DOCTYPE a [<!ENTITY x SYSTEM \"/etc/passwd\">]><Testcase>&x;</Testcase>")
                .contains("entity")
        );
        assert!(error(&"<a>".repeat(1_000_000)).ends_with("elements nest more than 32 deep"));
    }
}
