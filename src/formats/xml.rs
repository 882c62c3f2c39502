//! Small XML documents, read into a tree that remembers lines.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const DEEPEST: usize = 32;

/// What is wrong, and at which byte.
pub(super) type Problem = (usize, String);

#[derive(Debug, Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
    pub offset: usize,
}

impl Element {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Result<&Element, Problem> {
        self.children
            .iter()
            .find(|child| child.name == name)
            .ok_or_else(|| self.problem(format!("<{}> lacks <{name}>", self.name)))
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn problem(&self, what: impl ToString) -> Problem {
        (self.offset, what.to_string())
    }
}

/// Only XML's own five entities are known, so nothing is ever fetched or expanded.
pub(super) fn parse(text: &str) -> Result<Element, Problem> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open = vec![Element::default()];
    loop {
        let offset = reader.buffer_position() as usize;
        let event =
            reader.read_event().map_err(|error| (reader.error_position() as usize, error.to_string()))?;
        let (depth, current) = (open.len(), open.last_mut().expect("the document stays open"));
        match event {
            Event::Start(_) if depth > DEEPEST => {
                return Err((offset, format!("elements nest more than {DEEPEST} deep")));
            }
            Event::Start(start) => {
                open.push(element(&start, offset).map_err(|error| (offset, error.to_string()))?)
            }
            Event::End(_) => {
                let closed = open.pop().unwrap_or_default();
                open.last_mut().ok_or((offset, "nothing is open here".to_owned()))?.children.push(closed);
            }
            Event::Text(text) => current.text += &text.xml10_content(),
            Event::CData(text) => current.text += &text.xml10_content(),
            Event::GeneralRef(entity) => {
                let reference = format!("&{};", entity.xml10_content());
                current.text +=
                    &quick_xml::escape::unescape(&reference).map_err(|error| (offset, error.to_string()))?;
            }
            Event::Eof if depth > 1 => {
                return Err((offset, format!("the file ends inside <{}>", current.name)));
            }
            Event::Eof if current.children.len() > 1 => {
                return Err(current.children[1].problem("there is a second root element"));
            }
            Event::Eof => return current.children.pop().ok_or((0, "it holds no XML".to_owned())),
            _ => {}
        }
    }
}

pub(super) fn element(start: &BytesStart, offset: usize) -> Result<Element, quick_xml::Error> {
    let mut attributes = Vec::new();
    for attribute in start.attributes() {
        let attribute = attribute?;
        attributes.push((
            attribute.key.as_ref().to_owned(),
            attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned(),
        ));
    }
    Ok(Element { name: start.local_name().as_ref().to_owned(), attributes, offset, ..Element::default() })
}
