//! One `<Step>` element of Brooks and Memon's XML, written and read.

use std::fmt::Write;
use std::str::FromStr;

use quick_xml::escape::partial_escape;

use super::xml::{Element, Problem};
use crate::ui::{Binding, Cue, DropTarget, Event, ForeignEvent, Pick, Spot, Step, Text, Trial, printable};

/// The elements inside a `<Step>`, one a line.
pub(super) fn lines(cue: &Cue) -> Vec<String> {
    let (event, properties) = match cue {
        Cue::Step(step) => {
            let Event { window, widget, verb } = &step.event;
            ([window.to_string(), widget.to_string(), verb.to_string()], properties(step))
        }
        Cue::Foreign(ForeignEvent { window, component, action }, binding) => (
            [window, component, action].map(String::clone),
            binding.iter().flat_map(binding_properties).collect(),
        ),
    };
    let is_for_window = if event[1].is_empty() { "TRUE" } else { "FALSE" };
    let mut lines: Vec<String> = std::iter::zip(["Window", "Component", "Action"], &event)
        .map(|(tag, text)| tagged(tag, text))
        .collect();
    lines.push(tagged("WindowFlag", is_for_window));
    if !properties.is_empty() {
        let property = |(name, value): (String, String)| {
            format!("  <Property><Name>{name}</Name>{}</Property>", tagged("Value", &value))
        };
        lines.push("<Attributes>".to_owned());
        lines.extend(properties.into_iter().map(property));
        lines.push("</Attributes>".to_owned());
    }
    lines
}

/// The whole element, indented as a child of the root.
pub(super) fn element(cue: &Cue) -> String {
    let mut xml = "  <Step>\n".to_owned();
    lines(cue).into_iter().for_each(|line| _ = writeln!(xml, "    {line}"));
    xml + "  </Step>\n"
}

/// Text that XML cannot hold, or that an editor might change, is written as a JSON string.
pub(super) fn tagged(tag: &str, text: &str) -> String {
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

pub(super) fn untagged(element: &Element) -> Result<String, Problem> {
    match element.attribute("quoted") {
        Some(_) => serde_json::from_str(&element.text).map_err(|error| element.problem(error)),
        None => Ok(element.text.trim().to_owned()),
    }
}

fn properties(step: &Step) -> Vec<(String, String)> {
    let mut properties = target_properties("", &step.label, step.pick.as_ref(), step.at);
    properties.extend(step.text.iter().flat_map(text_properties));
    let mut add = |name: &str, value: String| properties.push((name.to_owned(), value));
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

fn text_properties(text: &Text) -> impl Iterator<Item = (String, String)> {
    let value = (if text.secret { "Secret" } else { "Text" }.to_owned(), text.value.clone());
    [value].into_iter().chain(text.class.map(|class| ("TextClass".to_owned(), class.to_string())))
}

fn binding_properties(binding: &Binding) -> impl Iterator<Item = (String, String)> {
    let selectors = binding.selectors().iter().map(|selector| ("Selector".to_owned(), selector.clone()));
    let verb = ("Verb".to_owned(), binding.verb.to_string());
    selectors.chain([verb]).chain(binding.text.iter().flat_map(text_properties))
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

pub(super) fn parsed<T: FromStr<Err: ToString>>(element: &Element, text: &str) -> Result<T, Problem> {
    text.parse().map_err(|error: T::Err| element.problem(format!("{text:?}: {}", error.to_string())))
}

/// A step's `<Property>` elements.
struct Properties<'a>(&'a Element);

impl Properties<'_> {
    fn all<T: FromStr<Err: ToString>>(&self, name: &str) -> impl Iterator<Item = Result<T, Problem>> {
        let all = self.0.all("Attributes").flat_map(|attributes| attributes.all("Property"));
        all.filter(move |property| property.all("Name").any(|own| own.text.trim() == name))
            .map(|property| property.child("Value").and_then(|value| parsed(value, &untagged(value)?)))
    }

    fn get<T: FromStr<Err: ToString>>(&self, name: &str) -> Result<Option<T>, Problem> {
        self.all(name).next().transpose()
    }

    fn text(&self) -> Result<Option<Text>, Problem> {
        Ok(match (self.get("Secret")?, self.get("Text")?) {
            (Some(value), _) => Some(Text { value, class: None, secret: true }),
            (_, Some(value)) => Some(Text { value, class: self.get("TextClass")?, secret: false }),
            _ => None,
        })
    }

    fn binding(&self) -> Result<Option<Binding>, Problem> {
        let Some(verb) = self.get("Verb")? else { return Ok(None) };
        let selectors = self.all("Selector").collect::<Result<_, _>>()?;
        Binding::new(verb, selectors, self.text()?).map(Some).map_err(|why| self.0.problem(why))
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

/// A step whose action is none of Gallivant's verbs is another tool's.
pub(super) fn read(step: &Element) -> Result<Cue, Problem> {
    let part = |name| untagged(step.child(name)?);
    let (window, component, action) = (part("Window")?, part("Component")?, part("Action")?);
    let properties = Properties(step);
    let (Ok(verb), None) = (action.parse(), properties.binding()?) else {
        if window.is_empty() && component.is_empty() && action.is_empty() {
            return Err(step.problem("the step names no event"));
        }
        return Ok(Cue::Foreign(ForeignEvent { window, component, action }, properties.binding()?));
    };
    let DropTarget { widget, label, pick, at } = properties.target("", component)?;
    let trial = properties.get::<String>("Property")?.zip(properties.get("PropertyStep")?);
    Ok(Cue::Step(Step {
        event: Event { window: window.into(), widget, verb },
        drop: properties.get("DropComponent")?.map(|widget| properties.target("Drop", widget)).transpose()?,
        trial: trial.map(|(property, step)| Trial { property: property.into(), step }),
        text: properties.text()?,
        label,
        pick,
        at,
    }))
}
