//! A cue: what a profile or a test says to do at one point.

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Event, Miss, Plan, Scene, Selector, SelectorError, Step, Text, TextClass, Verb};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    Step(Step),
    /// An event in another tool's words. It can be modelled as it is, and run once it is bound.
    Foreign(ForeignEvent, Option<Binding>),
}

/// A bare name, as analytics have them, is a component alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ForeignEvent {
    pub window: String,
    pub component: String,
    pub action: String,
}

/// How to carry out a foreign event.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub verb: Verb,
    /// Tried in turn, until one has a usable match.
    selectors: Vec<String>,
    pub text: Option<Text>,
}

impl Binding {
    pub fn new(verb: Verb, selectors: Vec<String>, text: Option<Text>) -> Result<Self, SelectorError> {
        selectors.iter().try_for_each(|selector| selector.parse::<Selector>().map(drop))?;
        Ok(Self { verb, selectors, text })
    }

    pub fn selectors(&self) -> &[String] {
        &self.selectors
    }

    pub fn plans(&self) -> impl Iterator<Item = Plan> {
        let selectors = self.selectors.iter().filter_map(|selector| selector.parse().ok());
        selectors.map(|selector| Plan {
            selector: Arc::new(selector),
            verb: self.verb.clone(),
            text: self.text.clone(),
        })
    }
}

impl Cue {
    /// Gallivant's own event if the name spells one, else a foreign one.
    pub fn named(name: &str) -> Self {
        match name.parse::<Event>() {
            Ok(event) if event.to_string() == name => Self::Step(Step::of(event)),
            _ => Self::Foreign(ForeignEvent { component: name.to_owned(), ..ForeignEvent::default() }, None),
        }
    }

    /// The name of its event, free of spaces.
    pub fn name(&self) -> String {
        let spelling = match self {
            Self::Step(step) => step.event.to_string(),
            Self::Foreign(ForeignEvent { window, component, action }, _) => {
                let parts = [window, component, action].map(String::as_str);
                parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
            }
        };
        spelling.split_whitespace().collect::<Vec<_>>().join("_")
    }

    /// The step that carries it out on a screen. Where no text is given, a plain word is typed.
    pub fn step_on(&self, scene: &Scene) -> Result<Step, Miss> {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let (step, text) = match self {
            Self::Step(step) => (scene.admits(step).map(|()| step.clone())?, &step.text),
            Self::Foreign(_, None) => return Err(Miss::Unbound),
            Self::Foreign(_, Some(binding)) => {
                let action = binding.plans().find_map(|plan| plan.action(&scene.screen));
                let miss = || Miss::NoMatch(binding.selectors.join(" or "));
                (action.ok_or_else(miss)?.make_step(scene, &mut rng), &binding.text)
            }
        };
        let plain = || (step.event.verb == Verb::Type).then(|| TextClass::Word.sample(&mut rng));
        Ok(Step { text: text.clone().or_else(plain), ..step })
    }

    /// Like [`step_on`](Self::step_on), but any row will do if the one meant is not there.
    pub fn nearest_step_on(&self, scene: &Scene) -> Result<Step, Miss> {
        match (self.step_on(scene), self) {
            (Err(Miss::NoItem(_)), Self::Step(step)) => {
                let found = scene.locate(&step.event.window, &step.event.widget, None)?;
                let Step { label, pick, .. } = scene.step(found, step.event.verb.clone());
                Self::Step(Step { label, pick, ..step.clone() }).step_on(scene)
            }
            (exact, _) => exact,
        }
    }

    /// The next step that only leads to it. `tried` are those taken so far.
    pub fn way_on(&self, scene: &Scene, tried: &[Event]) -> Option<Step> {
        if let Self::Step(step) = self { scene.way_to(&step.event, tried) } else { None }
    }

    /// Whether it types, and something other than a secret.
    pub fn takes_any_text(&self) -> bool {
        let text = match self {
            Self::Step(step) => &step.text,
            Self::Foreign(_, Some(binding)) => &binding.text,
            Self::Foreign(_, None) => &None,
        };
        self.verb() == Some(&Verb::Type) && text.as_ref().is_none_or(|text| !text.secret)
    }

    pub fn with_text(&self, text: Text) -> Self {
        match self.clone() {
            Self::Step(step) => Self::Step(Step { text: Some(text), ..step }),
            Self::Foreign(event, binding) => {
                Self::Foreign(event, binding.map(|binding| Binding { text: Some(text), ..binding }))
            }
        }
    }

    /// The page's own selectors that it needs to be tried.
    pub fn probes(&self) -> Vec<String> {
        let Self::Foreign(_, Some(binding)) = self else { return Vec::new() };
        binding.plans().flat_map(|plan| plan.selector.probes()).collect()
    }

    pub fn is_runnable(&self) -> bool {
        !matches!(self, Self::Foreign(_, None))
    }

    pub fn verb(&self) -> Option<&Verb> {
        match self {
            Self::Step(step) => Some(&step.event.verb),
            Self::Foreign(_, binding) => binding.as_ref().map(|binding| &binding.verb),
        }
    }
}

impl std::fmt::Display for Cue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Step(step) => step.fmt(f),
            Self::Foreign(..) => f.write_str(&self.name()),
        }
    }
}
