//! Hears what a person does in the browser.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Context, Halt, Sight};
use crate::driver::web::pipe::text;
use crate::ui::{Deed, Point, Role, Spot, Verb};

#[derive(Default)]
pub struct Person {
    /// `None` until the protocol's own steps are over.
    deeds: Option<Vec<Deed>>,
    /// The screen of the last deed.
    sight: Sight,
    /// The id of the page's place in the history, and whether the browser's buttons have moved it since.
    entry: u64,
    has_travelled: bool,
}

/// What the script reports.
#[derive(Deserialize)]
struct Report {
    reading: String,
    index: usize,
    verb: Verb,
    text: String,
}

impl Context {
    /// Waits up to `patience` for the person to do something. `seen` is the screen on which they began.
    pub fn listen(&mut self, patience: Duration, seen: &Sight) -> Result<(), Halt> {
        if let Some(person) = self.person.as_mut().filter(|person| person.deeds.is_none()) {
            (person.deeds, person.sight) = (Some(Vec::new()), seen.clone());
        }
        self.pump(patience)?;
        if !self.traffic.is_busy() && self.dialog.is_none() && !self.tabs.is_empty() {
            let history = self.ask("Page.getNavigationHistory", json!({}))?;
            let entry = history["entries"][history["currentIndex"].as_u64().unwrap_or(0) as usize]["id"]
                .as_u64()
                .unwrap_or(0);
            if let Some(person) = &mut self.person {
                let verb = if entry < std::mem::replace(&mut person.entry, entry) {
                    Verb::Back
                } else {
                    Verb::Forward
                };
                let travel = std::mem::take(&mut person.has_travelled)
                    .then(|| Deed::new(person.sight.screen.clone(), 0, verb));
                if let Some(deeds) = &mut person.deeds {
                    deeds.extend(travel.clone());
                }
            }
        }
        Ok(())
    }

    pub fn take_deeds(&mut self) -> Vec<Deed> {
        self.person.as_mut().and_then(|person| person.deeds.as_mut()).map(std::mem::take).unwrap_or_default()
    }

    /// Where the page has been clicked since the last call, unless Gallivant did that.
    pub fn last_press(&mut self) -> Option<Point> {
        let (x, y) = serde_json::from_value(self.call(None, "takePress", json!([])).ok()?).ok()?;
        Some(Point { x, y }).filter(|&point| point != self.pointer)
    }

    pub fn has_tabs(&self) -> bool {
        !self.tabs.is_empty()
    }

    pub(super) fn overhear(&mut self, tab: usize, method: &str, params: &Value) {
        let Some(mut person) = self.person.take_if(|person| person.deeds.is_some()) else { return };
        let is_own = |context: &Value| {
            self.tabs[tab].frames.values().any(|frame| *context == frame.context && frame.is_own)
        };
        let is_page = params["frameId"] == self.tabs[tab].target;
        let mut deeds = Vec::new();
        match (method, text(&params["navigationType"])) {
            ("Runtime.bindingCalled", _) if is_own(&params["executionContextId"]) => {
                // The page could call it too, with anything.
                let report = serde_json::from_str::<Report>(text(&params["payload"])).ok();
                let heard = report.and_then(|report| Some((self.sight_of(&report.reading).ok()?, report)));
                if let Some((sight, Report { index, verb, text, .. })) =
                    heard.filter(|(sight, report)| report.index < sight.screen.widgets.len())
                {
                    let at = text
                        .parse::<f64>()
                        .ok()
                        .filter(|_| verb == Verb::Slide)
                        .map(|share| Spot::Percent((100.0 * share) as u8, 50));
                    deeds.push(Deed { text, at, ..Deed::new(sight.screen.clone(), index, verb) });
                    person.sight = sight;
                }
            }
            ("Page.javascriptDialogClosed", _)
                if self.dialog.as_ref().is_some_and(|dialog| dialog.kind != "beforeunload") =>
            {
                let screen = self.read_dialog(&person.sight).screen;
                let parts = screen.front_window().into_iter().flat_map(|front| screen.children(front));
                let (field, buttons): (Vec<_>, Vec<_>) = parts
                    .filter(|&id| screen[id].role != Role::Label)
                    .partition(|&id| screen[id].role == Role::TextBox);
                let (accepts, answer) = (params["result"] == true, text(&params["userInput"]));
                let typing = field.first().filter(|&&field| accepts && screen[field].text != answer);
                deeds.extend(typing.map(|&field| Deed {
                    text: answer.to_owned(),
                    ..Deed::new(screen.clone(), field, Verb::Type)
                }));
                deeds.extend(
                    if accepts { buttons.first() } else { buttons.last() }
                        .map(|&button| Deed::new(screen.clone(), button, Verb::Click)),
                );
            }
            ("Page.frameStartedNavigating", "reload" | "reloadBypassingCache")
                if is_page && self.navigation_cause != "script" =>
            {
                deeds.push(Deed::new(person.sight.screen.clone(), 0, Verb::Reload));
            }
            ("Page.frameStartedNavigating", "historySameDocument" | "historyDifferentDocument") => {
                person.has_travelled |= is_page
            }
            ("Page.frameStoppedLoading", _) => self.navigation_cause = "history",
            _ => {}
        }
        if let Some(all) = &mut person.deeds {
            all.append(&mut deeds);
        }
        self.person = Some(person);
    }
}
