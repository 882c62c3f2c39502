//! What a person does, and the steps that a sitting is saved as.

use std::collections::HashMap;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Pick, Screen, Spot, Step, Text, TextClass, Traits, Typed, Verb, WidgetId};

/// One thing that a person did, with the screen as it was just before.
#[derive(Clone, Debug)]
pub struct Deed {
    pub screen: Arc<Screen>,
    pub widget: WidgetId,
    pub verb: Verb,
    /// For typing: all that the field now holds. A later deed on the same field takes this one's place.
    pub text: String,
    pub at: Option<Spot>,
    /// Where a drag ended.
    pub drop: Option<(WidgetId, Spot)>,
}

impl Deed {
    pub fn new(screen: Arc<Screen>, widget: WidgetId, verb: Verb) -> Self {
        Self { screen, widget, verb, text: String::new(), at: None, drop: None }
    }
}

/// Turns deeds into steps.
#[derive(Default)]
pub struct Transcript {
    steps: Vec<Step>,
    keeps_text: bool,
    typed: Typed,
    /// The field that is being typed in, and its text so far.
    open: Option<Deed>,
    /// For each text that was typed, the one that is saved in its place.
    stand_ins: HashMap<String, Text>,
}

impl Transcript {
    /// Unless it `keeps_text`, each text is saved as another of its class. A password always is.
    pub fn new(keeps_text: bool) -> Self {
        Self { keeps_text, ..Self::default() }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn note(&mut self, deed: Deed) {
        let is_same_field = |open: &Deed| {
            deed.verb == Verb::Type
                && self.steps.last().is_some_and(|last| {
                    Arc::ptr_eq(&open.screen, &deed.screen) && open.widget == deed.widget
                        || last.event == self.typed.scene(deed.screen.clone()).event(deed.widget, Verb::Type)
                })
        };
        if let Some(open) = self.open.clone().filter(is_same_field) {
            let deed = Deed { text: deed.text, ..open };
            let text = self.saved_text(&deed);
            if let Some(last) = self.steps.last_mut() {
                last.text = Some(text.clone());
            }
            self.open = Some(deed);
            return;
        }
        if let Some(done) = self.open.take() {
            let saved = self.saved_text(&done);
            self.typed.note(&Text::literal(&done.text), &done.screen);
            self.stand_ins.insert(done.text, saved);
        }
        let scene = self.typed.scene(deed.screen.clone());
        let mut step = Step { at: deed.at, ..scene.step(deed.widget, deed.verb.clone()) };
        step.drop = deed.drop.map(|(widget, at)| scene.drop_target(widget, Some(at)));
        self.disguise(&mut step.label, &mut step.pick);
        if let Some(drop) = &mut step.drop {
            self.disguise(&mut drop.label, &mut drop.pick);
        }
        if deed.verb == Verb::DoubleClick {
            self.steps
                .pop_if(|last| last.event.verb == Verb::Click && last.event.widget == step.event.widget);
        } else if deed.verb == Verb::Slide {
            self.steps.pop_if(|last| last.event == step.event);
        } else if deed.verb == Verb::Type {
            step.text = Some(self.saved_text(&deed));
            self.open = Some(deed);
        }
        self.steps.push(step);
    }

    fn saved_text(&self, deed: &Deed) -> Text {
        let mut rng = ChaCha8Rng::seed_from_u64(self.stand_ins.len() as u64);
        let field = &deed.screen[deed.widget];
        match self.stand_ins.get(&deed.text) {
            _ if field.is(Traits::PASSWORD) => TextClass::Word.sample(&mut ChaCha8Rng::seed_from_u64(0)),
            _ if self.keeps_text => Text::literal(&deed.text),
            Some(known) => known.clone(),
            None => match TextClass::of(&deed.text) {
                TextClass::Word | TextClass::Special if !field.sample.is_empty() => {
                    Text::literal(&field.sample)
                }
                class => class.plain_sample(&mut rng),
            },
        }
    }

    /// A row may show what was typed. When the steps are run, it shows the stand-in.
    fn disguise(&self, label: &mut String, pick: &mut Option<Pick>) {
        let picked = if let Some(Pick::Item { text, .. }) = pick { Some(text) } else { None };
        let mut known: Vec<_> =
            self.stand_ins.iter().filter(|(typed, _)| typed.chars().count() > 2).collect();
        known.sort_by_key(|(typed, _)| std::cmp::Reverse((typed.len(), *typed)));
        for shown in picked.into_iter().chain([label]) {
            for (typed, saved) in &known {
                // A label cuts a long text short.
                let start = &typed[..typed.ceil_char_boundary(40)];
                *shown = match shown.split_once(start) {
                    Some((before, _)) if !shown.contains(*typed) => format!("{before}{}", saved.value),
                    _ => shown.replace(*typed, &saved.value),
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transcribe(keeps_text: bool) -> String {
        let screen = |row: &str| {
            let outline = format!(
                "window\n textbox \"Name\" :editable\n textbox \"Key\" :editable :password\n list\n  listitem \"{row}\""
            );
            Arc::new(Screen::from_outline(&outline).unwrap())
        };
        let (mut transcript, before, after) =
            (Transcript::new(keeps_text), screen("none"), screen("Owner: Lovelace"));
        for (widget, text) in [(1, "L"), (1, "Lov"), (1, "Lovelace"), (2, "hunter2")] {
            transcript.note(Deed { text: text.to_owned(), ..Deed::new(before.clone(), widget, Verb::Type) });
        }
        [Verb::Click, Verb::DoubleClick]
            .into_iter()
            .for_each(|verb| transcript.note(Deed::new(after.clone(), 4, verb)));
        let events: Vec<String> = transcript.steps().iter().map(|step| step.event.to_string()).collect();
        assert_eq!(
            events,
            ["main/textbox:Name/type", "main/textbox:Key/type", "main/list/listitem/double-click"]
        );
        format!("{:?}", transcript.steps())
    }

    #[test]
    fn typed_text_is_kept_only_if_asked_for_and_a_password_never() {
        let (private, full) = (transcribe(false), transcribe(true));
        assert!(!private.contains("Lov") && !private.contains("hunter"), "{private}");
        assert!(full.contains("Owner: Lovelace") && !full.contains("hunter"), "{full}");
    }
}
