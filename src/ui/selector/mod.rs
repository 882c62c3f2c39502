//! CSS selectors over the widget tree.
//!
//! Each part of a selector is applied to the whole screen in one pass, so matching is linear.

mod parse;
mod suggest;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use regex::Regex;

pub use parse::SelectorError;

use super::{Role, Screen, Traits, Widget, WidgetId};

/// ```
/// use gallivant::ui::{Screen, Selector};
///
/// let screen = Screen::from_outline("dialog\n  button \"OK\"\n  button \"Cancel\"").unwrap();
/// let selector: Selector = r#"dialog > button[name="Cancel"]"#.parse().unwrap();
/// assert_eq!(selector.find(&screen, None), [2]);
/// ```
#[derive(Clone, Debug)]
pub struct Selector {
    alternatives: Vec<Vec<Compound>>,
    has_matched: Arc<AtomicBool>,
}

/// Tests on one widget, and how it relates to the one before in the selector.
#[derive(Clone, Debug)]
struct Compound {
    relation: Relation,
    tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Relation {
    Descendant,
    Child,
    NextSibling,
    LaterSibling,
}

#[derive(Clone, Debug)]
enum Test {
    Role(Role),
    Attribute(Attribute, Pattern),
    Fact(Fact),
    /// A selector for the page's own elements, which only a browser can apply.
    Dom(String),
    NthChild(usize),
    LastChild,
    Empty,
    Is(Selector),
    Not(Selector),
    Has(Selector),
}

#[derive(Clone, Copy, Debug)]
enum Fact {
    With(Traits),
    Without(Traits),
    Visible,
    Usable,
    Control,
    Root,
}

#[derive(Clone, Copy, Debug, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
enum Attribute {
    Name,
    Text,
    Id,
}

#[derive(Clone, Debug)]
enum Pattern {
    Present,
    Equals(String),
    Regex(Regex),
}

/// One flag for each widget of a screen.
type Marks = Vec<bool>;

impl Selector {
    /// The matches in document order: all, or those below `within`.
    pub fn find(&self, screen: &Screen, within: Option<WidgetId>) -> Vec<WidgetId> {
        let found: Vec<WidgetId> = match (within, &self.alternatives[..]) {
            // Scripts ask this of every row in a loop, which must not cost a pass over the screen each.
            (Some(id), chains) if chains.iter().all(|chain| is_local(chain)) => {
                let passes =
                    |chain: &Vec<Compound>, id| chain[0].tests.iter().all(|test| test.holds(&screen[id]));
                screen.descendants(id).filter(|&id| chains.iter().any(|chain| passes(chain, id))).collect()
            }
            _ => {
                let marks = self.marks(screen);
                match within {
                    Some(id) => screen.descendants(id).filter(|&id| marks[id]).collect(),
                    None => screen.ids().filter(|&id| marks[id]).collect(),
                }
            }
        };
        self.has_matched.fetch_or(!found.is_empty(), Ordering::Relaxed);
        found
    }

    /// Whether `find` has ever found something. One that never does is often mistyped.
    pub fn has_matched(&self) -> bool {
        self.has_matched.load(Ordering::Relaxed)
    }

    /// The arguments of its `:dom` classes, which the driver must be asked to try.
    pub fn probes(&self) -> Vec<String> {
        let tests = self.alternatives.iter().flatten().flat_map(|compound| &compound.tests);
        let of_test = |test: &Test| match test {
            Test::Dom(probe) => vec![probe.clone()],
            Test::Is(inner) | Test::Not(inner) | Test::Has(inner) => inner.probes(),
            _ => Vec::new(),
        };
        tests.flat_map(of_test).collect()
    }

    fn marks(&self, screen: &Screen) -> Marks {
        self.union(screen, |chain| {
            let mut marks = narrowed(vec![true; screen.widgets.len()], &chain[0].tests, screen);
            for compound in &chain[1..] {
                marks = narrowed(compound.relation.follow(&marks, screen), &compound.tests, screen);
            }
            marks
        })
    }

    /// The widgets from which the selector leads to a match, as `:has` asks.
    fn anchors(&self, screen: &Screen) -> Marks {
        self.union(screen, |chain| {
            chain.iter().rev().fold(vec![true; screen.widgets.len()], |marks, compound| {
                compound.relation.follow_back(&narrowed(marks, &compound.tests, screen), screen)
            })
        })
    }

    fn union(&self, screen: &Screen, of: impl Fn(&[Compound]) -> Marks) -> Marks {
        let mut all = vec![false; screen.widgets.len()];
        for chain in &self.alternatives {
            all.iter_mut().zip(of(chain)).for_each(|(mark, found)| *mark |= found);
        }
        all
    }
}

/// Whether a chain can be judged by looking at one widget.
fn is_local(chain: &[Compound]) -> bool {
    chain.len() == 1
        && chain[0]
            .tests
            .iter()
            .all(|test| matches!(test, Test::Role(_) | Test::Attribute(..) | Test::Fact(_) | Test::Dom(_)))
}

fn narrowed(mut marks: Marks, tests: &[Test], screen: &Screen) -> Marks {
    for test in tests {
        if !marks.contains(&true) {
            break;
        }
        let passing = test.structural_marks(screen);
        for (id, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark) {
            *mark = passing.as_ref().map_or_else(|| test.holds(&screen[id]), |passing| passing[id]);
        }
    }
    marks
}

impl Relation {
    fn links(self, screen: &Screen) -> Vec<Option<WidgetId>> {
        match self {
            Self::Descendant | Self::Child => screen.widgets.iter().map(|widget| widget.parent).collect(),
            Self::NextSibling | Self::LaterSibling => screen.previous_siblings(),
        }
    }

    fn is_transitive(self) -> bool {
        matches!(self, Self::Descendant | Self::LaterSibling)
    }

    fn follow(self, from: &Marks, screen: &Screen) -> Marks {
        let mut reached = vec![false; from.len()];
        for (id, link) in self.links(screen).into_iter().enumerate() {
            reached[id] = link.is_some_and(|before| from[before] || self.is_transitive() && reached[before]);
        }
        reached
    }

    fn follow_back(self, from: &Marks, screen: &Screen) -> Marks {
        let mut reached = vec![false; from.len()];
        for (id, link) in self.links(screen).into_iter().enumerate().rev() {
            if let Some(before) = link {
                reached[before] |= from[id] || self.is_transitive() && reached[id];
            }
        }
        reached
    }
}

impl Test {
    /// The verdict of a test that looks at one widget only.
    fn holds(&self, widget: &Widget) -> bool {
        match self {
            Self::Role(Role::Dialog) => widget.role.is_dialog(),
            Self::Role(role) => widget.role == *role,
            Self::Attribute(attribute, pattern) => {
                let value = match attribute {
                    Attribute::Name => &widget.name,
                    Attribute::Text => &widget.text,
                    Attribute::Id => &widget.id,
                };
                match pattern {
                    Pattern::Present => !value.is_empty(),
                    Pattern::Equals(wanted) => value == wanted,
                    Pattern::Regex(regex) => regex.is_match(value),
                }
            }
            Self::Fact(Fact::With(traits)) => widget.is(*traits),
            Self::Fact(Fact::Without(traits)) => !widget.is(*traits),
            Self::Fact(Fact::Visible) => !widget.visible.is_empty(),
            Self::Fact(Fact::Usable) => widget.is_usable(),
            Self::Fact(Fact::Control) => widget.role.is_control(),
            Self::Fact(Fact::Root) => widget.parent.is_none(),
            Self::Dom(probe) => widget.dom.contains(probe),
            _ => false,
        }
    }

    /// The verdicts of a test that looks at a widget's surroundings.
    fn structural_marks(&self, screen: &Screen) -> Option<Marks> {
        let negated = |marks: Marks| marks.into_iter().map(|mark| !mark).collect();
        let everything = || vec![true; screen.widgets.len()];
        Some(match self {
            Self::Role(_) | Self::Attribute(..) | Self::Fact(_) | Self::Dom(_) => return None,
            Self::Is(selector) => selector.marks(screen),
            Self::Not(selector) => negated(selector.marks(screen)),
            Self::Has(selector) => selector.anchors(screen),
            Self::Empty => negated(Relation::Child.follow_back(&everything(), screen)),
            Self::LastChild => negated(Relation::NextSibling.follow_back(&everything(), screen)),
            Self::NthChild(wanted) => {
                let mut places = Vec::with_capacity(screen.widgets.len());
                for before in screen.previous_siblings() {
                    places.push(before.map_or(1, |before| places[before] + 1));
                }
                places.into_iter().map(|place: usize| place == *wanted).collect()
            }
        })
    }
}
