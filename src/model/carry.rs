//! Carries events over to a changed interface.

use std::collections::{BTreeMap, HashSet};

use super::{FlowGraph, Profiles};
use crate::ui::{Cue, Event, Step};

/// Labels less alike than this are not taken for a renaming.
const LEAST_LIKENESS: f64 = 0.6;

/// What has become of the profiles' events that the new interface lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Carried {
    pub matched: BTreeMap<Event, Event>,
    pub unmatched: Vec<Event>,
}

/// A widget's name, in its parts.
#[derive(PartialEq)]
struct Parts<'a> {
    place: (&'a str, &'a str),
    role: &'a str,
    label: String,
}

impl<'a> Parts<'a> {
    fn of(event: &'a Event) -> Self {
        let (scope, own) = event.widget.rsplit_once('/').unwrap_or(("", &event.widget));
        let (role, label) = own.split_once(':').unwrap_or((own, ""));
        Self { place: (&event.window, scope), role, label: label.to_lowercase() }
    }
}

fn likeness(one: &str, other: &str) -> f64 {
    let is_within = |short: &str, long: &str| {
        !short.is_empty() && short.split('_').all(|word| long.split('_').any(|own| own == word))
    };
    let by_words = if is_within(one, other) || is_within(other, one) { 0.8 } else { 0.0 };
    strsim::normalized_damerau_levenshtein(one, other).max(by_words)
}

/// How well a new event stands for an old one: either its label or its place must be as it was.
fn fit(old: &Parts, new: &Parts) -> Option<f64> {
    let (label, window, scope) = (
        likeness(&old.label, &new.label),
        likeness(old.place.0, new.place.0),
        likeness(old.place.1, new.place.1),
    );
    let is_moved = old.label == new.label && (!old.label.is_empty() || window.min(scope) >= LEAST_LIKENESS);
    let is_renamed = old.place == new.place && label >= LEAST_LIKENESS;
    (is_moved || is_renamed).then_some(label + (window + scope) / 2.0 + f64::from(old.role == new.role))
}

impl FlowGraph {
    fn own_events(&self) -> impl Iterator<Item = &Event> {
        self.events
            .iter()
            .filter_map(|event| if let Cue::Step(step) = &event.cue { Some(&step.event) } else { None })
    }

    /// Matches the profiles' events to this graph's. The `old` graph tells which of these are new.
    pub fn carry(&self, profiles: &Profiles, old: Option<&Self>) -> (Profiles, Carried) {
        let widget = |event: &Event| (event.window.clone(), event.widget.clone());
        let used: Vec<&Event> = (profiles.alphabet())
            .filter_map(|symbol| {
                if let Cue::Step(step) = profiles.usual_cue(symbol) { Some(&step.event) } else { None }
            })
            .collect();
        let earlier: Vec<&Event> =
            used.iter().copied().chain(old.into_iter().flat_map(Self::own_events)).collect();
        let (there, was_there): (HashSet<_>, HashSet<_>) =
            (self.own_events().map(widget).collect(), earlier.iter().copied().map(widget).collect());
        let mut fresh: Vec<Parts> = Vec::new();
        let mut fresh_events = Vec::new();
        for event in self.own_events().filter(|event| !was_there.contains(&widget(event))) {
            if !fresh.contains(&Parts::of(event)) {
                fresh.push(Parts::of(event));
                fresh_events.push(event);
            }
        }
        // A window is there if anything in it is.
        let is_there = |event: &Event| {
            there.contains(&widget(event))
                || event.widget.is_empty() && there.iter().any(|(window, _)| *window == event.window)
        };
        let mut carried = Carried::default();
        for &event in used.iter().filter(|event| !is_there(event)) {
            let parts = Parts::of(event);
            let is_alike = |other: &Parts| (other.place, other.role) == (parts.place, parts.role);
            let gone: HashSet<_> = earlier
                .iter()
                .filter(|other| !is_there(other) && is_alike(&Parts::of(other)))
                .map(|other| widget(other))
                .collect();
            // If just one has gone from a place and just one has come, its label does not matter.
            let is_swap =
                old.is_some() && gone.len() == 1 && fresh.iter().filter(|new| is_alike(new)).count() == 1;
            let fits = fresh.iter().map(|new| fit(&parts, new).or((is_swap && is_alike(new)).then_some(0.0)));
            let mut fits: Vec<(f64, &Event)> =
                fits.zip(&fresh_events).filter_map(|(fit, &new)| Some((fit?, new))).collect();
            fits.sort_by(|one, other| other.0.total_cmp(&one.0));
            match fits[..] {
                [(best, new), ..] if fits.get(1).is_none_or(|(second, _)| *second < best) => {
                    carried.matched.insert(event.clone(), Event { verb: event.verb.clone(), ..new.clone() });
                }
                _ => carried.unmatched.push(event.clone()),
            }
        }
        let profiles = profiles.rewritten(|cue| match cue {
            Cue::Step(step) if carried.matched.contains_key(&step.event) => {
                let Step { event, label, .. } = Step::of(carried.matched[&step.event].clone());
                Some(Cue::Step(Step { event, label, ..step.clone() }))
            }
            other => Some(other.clone()),
        });
        (profiles, carried)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::FlowEvent;

    fn graph(widgets: &str) -> FlowGraph {
        let event = |widget| FlowEvent {
            cue: Cue::named(&format!("{widget}/click")),
            kind: String::new(),
            is_initial: true,
            edges: BTreeMap::new(),
        };
        FlowGraph { events: widgets.split(' ').map(event).collect() }
    }

    #[test]
    fn moved_and_renamed_widgets_are_matched_and_doubtful_ones_are_listed() {
        let old = "main/File/menuitem:Export main/button:Add main/button:Keep Options/button:OK main/View/menuitem:Zoom main/Help/menuitem:About";
        let new = graph(
            "main/Tools/menuitem:Export main/button:Add_item main/button:Keep Settings/button:OK main/View/menuitem:Zoom_in main/View/menuitem:Zoom_out main/Help/menuitem:Credits",
        );
        let names: Vec<String> = old.split(' ').map(|widget| format!("{widget}/click")).collect();
        let profiles = Profiles::from_names([names.iter().map(String::as_str)]);
        let carry = |old| {
            let (profiles, carried) = new.carry(&profiles, old);
            (
                profiles.cues(0).map(Cue::name).collect::<Vec<_>>().join(" ").replace("/click", ""),
                carried.unmatched.len(),
            )
        };
        let common = "main/Tools/menuitem:Export main/button:Add_item main/button:Keep Settings/button:OK main/View/menuitem:Zoom main/Help/menuitem:";
        assert_eq!(carry(None), (format!("{common}About"), 2));
        assert_eq!(carry(Some(&graph(old))), (format!("{common}Credits"), 1));
    }
}
