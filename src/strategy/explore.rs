//! Tries what is untried, and then gives every command under every setting.
//!
//! One command meets all the settings that are in force at once. So a round first sets many, and then sweeps
//! through the commands. Each step heads for the event with the most gain for the way to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::situation::{BURST, Fact, Kind, SETTING_STEPS, Situation, Slot, cancels};
use super::{Candidate, Lesson, Memory, Pick, Strategy, draw, thrift};
use crate::model::{Edge, EventId, StateGraph};
use crate::ui::{StateId, Verb};

// Gains, in pairs of a fact and a command that have not met yet.
const LEAST_UNTRIED: f64 = 400.0;
/// An untried event is worth as much as this many fresh settings, each of which may meet every command.
const UNTRIED_SETTINGS: f64 = 8.0;
const FRESH_SUCCESSION: f64 = 4.0;
/// With no more than this to gain for each step, that part of a round is over.
const EXHAUSTED: f64 = 0.15;
/// A setting is changed only for one that is open to this much more of the commands.
const MARGIN: f64 = 0.01;
const STRAY_SHARE: f64 = 0.015;
/// A search for the best target looks at this many edges at most.
const WIDEST_SEARCH: usize = 4_000;
/// After this many steps towards an event that never comes, it begins to lose its appeal.
const PATIENCE: u32 = 10;
/// The cost of a step that is sure to arrive.
const STEP: u32 = 100;
const WORST_ODDS: f64 = 1_000.0;

#[derive(Default)]
pub(super) struct Explore {
    memory: Memory,
    events: Vec<Known>,
    /// The summed weight of all commands.
    commands: f64,
    under: HashMap<Fact, Met>,
    after: HashMap<EventId, Met>,
}

#[derive(Clone, Copy, Default)]
struct Known {
    /// `None` until it has been on offer in this run.
    kind: Option<Kind>,
    /// By the weight that the protocol last gave it.
    importance: f64,
    /// What it counts for among the commands, which must not change once it is in their sums.
    share: f64,
    cancels: bool,
    /// It has changed the number of rows.
    changes_rows: bool,
    /// Where it led last, which is the best guess for a state in which it has not been tried.
    leads_to: Option<StateId>,
    steps_in_vain: u32,
}

/// The commands that have been given under one fact, and their summed weight.
#[derive(Default)]
struct Met {
    commands: Vec<bool>,
    weight: f64,
}

impl Met {
    fn has(&self, command: EventId) -> bool {
        self.commands.get(command) == Some(&true)
    }

    fn add(&mut self, command: EventId, weight: f64) {
        self.commands.resize(self.commands.len().max(command + 1), false);
        self.weight += if std::mem::replace(&mut self.commands[command], true) { 0.0 } else { weight };
    }
}

/// An event to head for.
#[derive(Clone, Copy)]
struct Target {
    event: EventId,
    /// Where it is expected.
    state: StateId,
    /// The value to set. For a command, any value means a burst.
    value: Option<u8>,
    gain: f64,
}

/// What the protocol wants seldom counts for even less.
fn importance(weight: f64) -> f64 {
    weight.min(1.0).powi(2)
}

fn is_among(candidates: &[Candidate], event: EventId) -> bool {
    candidates.binary_search_by_key(&event, |own| own.event).is_ok()
}

impl Known {
    /// Where an edge of this event leads, and at what cost. `is_rash` if it would take back what has been set.
    fn ways(self, edge: &Edge, is_rash: bool) -> impl Iterator<Item = (StateId, u32)> {
        // A step that has led there one time in three costs nine: most such ways were open only once.
        let odds = move |times: u32| (f64::from(edge.tries) / f64::from(times)).powi(2).min(WORST_ODDS);
        let tried =
            edge.leads_to.iter().map(move |(&to, &(times, _))| (to, (f64::from(STEP) * odds(times)) as u32));
        let guessed = self.leads_to.filter(|_| edge.tries == 0).map(|to| (to, 2 * STEP));
        let sets = self.changes_rows
            || matches!(self.kind, Some(Kind::Toggle(_) | Kind::Radio(_) | Kind::Setter(_)));
        // What the protocol wants seldom, such as a reload, is no short cut either.
        let toll = if is_rash { 8 } else { u32::from(sets) + (1.0 / edge.weight.max(0.05) - 1.0) as u32 };
        tried.chain(guessed).map(move |(to, cost)| (to, cost + STEP * toll))
    }
}

impl Explore {
    pub fn after(memory: Memory) -> Self {
        Self { memory, ..Self::default() }
    }

    /// The share of the commands that have yet to meet a fact.
    fn openness(&self, fact: Fact) -> f64 {
        (1.0 - self.under.get(&fact).map_or(0.0, |met| met.weight) / self.commands.max(1.0)).max(0.0)
    }

    /// `in_force` has what each of the situation's facts has met.
    fn appraise(
        &self,
        (state, event): (StateId, EventId),
        graph: &StateGraph,
        situation: &Situation,
        in_force: &[Option<&Met>],
    ) -> Target {
        let (record, known) = (&graph.events()[event], self.events[event]);
        let luck = |salt: u8| {
            (xxh3_64_with_seed(&(event << 8 | usize::from(salt)).to_le_bytes(), situation.seed) % 100) as f64
                / 100.0
        };
        let is_setting = situation.setting_steps > 0;
        let setting = |slot: Slot, values: &mut dyn Iterator<Item = u8>| {
            let now = situation.facts.get(&slot).map_or(0.0, |&fact| self.openness(fact));
            let open = values.map(|value| (self.openness(Fact { event, value }), value));
            let best = open
                .filter(|_| is_setting)
                .max_by(|one, other| one.0.total_cmp(&other.0).then(luck(one.1).total_cmp(&luck(other.1))));
            best.map_or((0.0, None), |(open, value)| {
                (self.commands * (open - now - MARGIN).max(0.0), Some(value))
            })
        };
        let untried = LEAST_UNTRIED.max(UNTRIED_SETTINGS * self.commands);
        let (gain, value) = match known.kind {
            Some(Kind::Command) if situation.burst == Some(event) => (untried, None),
            Some(Kind::Command) if known.cancels => (0.0, None),
            Some(Kind::Command) if is_setting && known.changes_rows => {
                let (gain, value) = setting(Slot::beside(&record.event, false), &mut [1].into_iter());
                (gain / f64::from(BURST), value)
            }
            Some(Kind::Command) if is_setting => (0.0, None),
            Some(Kind::Command) => {
                let pairs = in_force.iter().filter(|met| met.is_none_or(|met| !met.has(event))).count();
                let follows = situation
                    .last_command
                    .is_some_and(|(last, _)| self.after.get(&last).is_none_or(|met| !met.has(event)));
                (pairs as f64 + if follows && pairs > 0 { FRESH_SUCCESSION } else { 0.0 }, None)
            }
            Some(Kind::Toggle(was_on)) => {
                let is_on = situation.facts.get(&Slot::Own(event)).map_or(was_on, |fact| fact.value == 1);
                setting(Slot::Own(event), &mut [u8::from(!is_on)].into_iter())
            }
            Some(Kind::Radio(_)) => setting(Slot::beside(&record.event, true), &mut [1].into_iter()),
            Some(Kind::Setter(values)) => setting(Slot::Own(event), &mut (0..values)),
            Some(Kind::Door) | None => (0.0, None),
        };
        let is_rash = known.cancels && situation.has_unconfirmed(&record.event.window);
        let gain = if record.tries == 0 && !is_rash {
            gain.max(untried * self.memory.novelty(&record.event))
        } else {
            gain
        };
        let doubt = 0.6f64.powi(known.steps_in_vain.saturating_sub(PATIENCE).min(100) as i32);
        Target { event, state, value, gain: gain * thrift(record) * doubt * (0.85 + 0.3 * luck(u8::MAX)) }
    }

    /// The target with the most gain for each step on the way, and the first of those steps.
    fn best(
        &self,
        graph: &StateGraph,
        situation: &Situation,
        candidates: &[Candidate],
    ) -> Option<(Target, Option<(EventId, StateId)>)> {
        let in_force: Vec<Option<&Met>> = situation.facts.values().map(|fact| self.under.get(fact)).collect();
        let (mut queue, mut budget) = (BinaryHeap::from([Reverse((0, situation.state))]), WIDEST_SEARCH);
        let mut ways: HashMap<StateId, (u32, Option<(EventId, StateId)>)> =
            HashMap::from_iter([(situation.state, (0, None))]);
        let (mut is_appraised, mut best) = (vec![false; graph.events().len()], None::<(Target, _)>);
        while let Some(Reverse((cost, id))) = queue.pop().filter(|_| budget > 0) {
            let (Some(state), (least, first)) = (graph.states().get(&id), ways[&id]) else { continue };
            let is_offered = |event: &EventId| first.is_some() || is_among(candidates, *event);
            for (&event, edge) in state.edges.iter().filter(|(event, _)| cost == least && is_offered(event)) {
                budget = budget.saturating_sub(1);
                // A key is on offer only where the focus is, which no state tells.
                let record = &graph.events()[event];
                let is_elusive =
                    first.is_some() && record.tries > 0 && matches!(record.event.verb, Verb::Key(_));
                let known = self.events[event];
                if !is_elusive && !std::mem::replace(&mut is_appraised[event], true) {
                    let mut target = self.appraise((id, event), graph, situation, &in_force);
                    target.gain *=
                        if known.kind.is_some() { known.importance } else { importance(edge.weight) };
                    target.gain *= f64::from(STEP) / f64::from(cost + STEP);
                    best = best.filter(|(best, _)| best.gain >= target.gain).or(Some((target, first)));
                }
                let is_rash = known.cancels && situation.has_unconfirmed(&state.window);
                for (to, more) in known.ways(edge, is_rash).filter(|&(to, _)| to != id) {
                    if ways.get(&to).is_none_or(|&(known, _)| cost + more < known) {
                        ways.insert(to, (cost + more, first.or(Some((event, to)))));
                        queue.push(Reverse((cost + more, to)));
                    }
                }
            }
        }
        best
    }
}

impl Strategy for Explore {
    fn pick(
        &mut self,
        graph: &StateGraph,
        situation: &mut Situation,
        candidates: &[Candidate],
        rng: &mut ChaCha8Rng,
    ) -> Pick {
        self.events.resize(graph.events().len(), Known::default());
        for &Candidate { event, weight, kind } in candidates {
            let known = &mut self.events[event];
            if known.kind.is_none() {
                known.cancels = cancels(&graph.events()[event].event);
                known.share = if kind == Kind::Command && !known.cancels { importance(weight) } else { 0.0 };
                self.commands += known.share;
            }
            (known.kind, known.importance) =
                (known.kind.filter(|&known| known == Kind::Door).or(Some(kind)), importance(weight));
        }
        // A state does not tell what is scrolled away or has the focus, so it may not keep what it has promised.
        for &event in graph.states().get(&situation.state).into_iter().flat_map(|state| state.edges.keys()) {
            let (is_offered, known) = (is_among(candidates, event), &mut self.events[event]);
            if graph.events()[event].tries == 0 {
                known.steps_in_vain =
                    if is_offered { 0 } else { known.steps_in_vain.max(PATIENCE) + PATIENCE };
            }
        }
        situation.setting_steps = situation.setting_steps.saturating_sub(1);
        // The turn passes to the commands, then to the settings, and then all pairs count as open again.
        for turn in (0..4).take_while(|&turn| turn > 0 || !rng.random_bool(STRAY_SHARE)) {
            match self.best(graph, situation, candidates).filter(|(target, _)| target.gain > EXHAUSTED) {
                Some((target, Some((event, towards)))) => {
                    // A state that cannot be reached again would be headed for once for each thing untried there.
                    let there = graph.states()[&target.state].edges.keys().copied();
                    for wanted in there.filter(|&own| own == target.event || graph.events()[own].tries == 0) {
                        self.events[wanted].steps_in_vain += 1;
                    }
                    return Pick { towards: Some(towards), ..event.into() };
                }
                Some((Target { event, value, .. }, None)) => {
                    let is_burst = value.is_some() && self.events[event].kind == Some(Kind::Command);
                    situation.burst = situation.burst.or(is_burst.then_some(event));
                    return Pick { value, ..event.into() };
                }
                None if turn == 1 => {
                    (self.under, situation.setting_steps) = (HashMap::default(), SETTING_STEPS)
                }
                None => situation.setting_steps = if situation.setting_steps > 0 { 0 } else { SETTING_STEPS },
            }
        }
        draw(candidates, rng, |event| {
            thrift(&graph.events()[event])
                / f64::from(1 + graph.edge(situation.state, event).map_or(0, |edge| edge.tries)).sqrt()
        })
        .into()
    }

    fn learn(
        &mut self,
        graph: &StateGraph,
        situation: &Situation,
        &Lesson { event, outcome, changes_rows }: &Lesson,
    ) {
        self.events.resize(graph.events().len(), Known::default());
        let known = &mut self.events[event];
        (known.steps_in_vain, known.leads_to) =
            (0, outcome.state().filter(|&to| to != situation.state).or(known.leads_to));
        known.changes_rows |= changes_rows;
        let (own, weight) = (&graph.events()[event].event, known.share);
        let mut offered =
            outcome.state().and_then(|to| graph.states().get(&to)).into_iter().flat_map(|to| to.edges.keys());
        if known.kind != Some(Kind::Command) || known.cancels {
            return;
        } else if offered.any(|&next| own.holds(&graph.events()[next].event)) {
            (known.kind, self.commands) = (Some(Kind::Door), self.commands - weight);
            return;
        }
        situation.facts.values().for_each(|&fact| self.under.entry(fact).or_default().add(event, weight));
        if let Some((last, _)) = situation.last_command {
            self.after.entry(last).or_default().add(event, weight);
        }
    }

    fn kind(&self, event: EventId) -> Option<Kind> {
        self.events.get(event)?.kind.filter(|&kind| kind == Kind::Door)
    }
}
