use std::sync::Arc;

use super::*;
use crate::ui::{Screen, Verb};

const DEPTH: usize = 8;

/// Shows the explorer the scene that `step` has led to, where each widget can be clicked. `None` if it gives up.
fn choose_click(explorer: &mut Explorer, scene: &Scene, step: Option<Step>) -> Option<Step> {
    let actions: Vec<Action> = scene.screen.ids().skip(1).map(|id| Action::new(id, Verb::Click)).collect();
    let moment = Moment { step, ..Moment::default() };
    let turn = Turn { moment: &moment, scene, faults: &[], actions: &actions };
    explorer.see(&turn);
    if let Choice::Act(chosen) = explorer.choose(&turn) { Some(*chosen) } else { None }
}

/// A corridor of rooms. Each has one button that leads on, and four that lead back to the start.
fn room(number: usize) -> Scene {
    let buttons =
        ["On", "Back A", "Back B", "Back C", "Back D"].map(|name| format!(" button \"{name}\"\n")).concat();
    let title = char::from(b'A' + number as u8);
    Scene::new(Arc::new(Screen::from_outline(&format!("dialog \"Room {title}\"\n{buttons}")).unwrap()), &[])
}

/// How many actions a strategy takes to reach the last room, over several seeds.
fn actions_to_the_end(name: StrategyName) -> usize {
    let one_campaign = |seed| {
        let atlas = Atlas::new(StateGraph::default(), name, &Memory::default());
        let mut explorer = Explorer::new(&atlas, None, seed, 20_000);
        let (mut number, mut step, mut count) = (0, None, 0);
        while number < DEPTH {
            let Some(chosen) = choose_click(&mut explorer, &room(number), step.take()) else { break };
            number = if chosen.label.contains("On") { number + 1 } else { 0 };
            (step, count) = (Some(chosen), count + 1);
        }
        count
    };
    (0..3).map(one_campaign).sum()
}

#[test]
fn learning_strategies_get_deep_far_sooner_than_chance() {
    let [explore, q_learning, random] =
        [StrategyName::Explore, StrategyName::QLearning, StrategyName::Random].map(actions_to_the_end);
    assert!(explore * 20 < random && q_learning * 2 < random, "{explore}, {q_learning}, {random}");
}

/// A window of sixteen switches and sixteen commands, and the actions until every command has met every switch on.
fn actions_for_all_pairs(name: StrategyName, seed: u64) -> usize {
    let label = |index: usize| char::from(b'A' + index as u8);
    let (atlas, mut is_on, mut met) =
        (Atlas::new(StateGraph::default(), name, &Memory::default()), [false; 16], [[false; 16]; 16]);
    let (mut explorer, mut step, mut count) = (Explorer::new(&atlas, None, seed, usize::MAX), None, 0);
    while met.as_flattened().contains(&false) {
        let line = |index: usize| {
            format!(
                " checkbox \"{0}\"{1}\n button \"{0}\"\n",
                label(index),
                if is_on[index] { " :checked" } else { "" }
            )
        };
        let scene = Scene::new(
            Arc::new(
                Screen::from_outline(&format!("window\n{}", (0..16).map(line).collect::<String>())).unwrap(),
            ),
            &[],
        );
        let chosen = choose_click(&mut explorer, &scene, step.take()).expect("it goes on");
        let index = usize::from(chosen.event.widget.as_bytes()[chosen.event.widget.len() - 1] - b'A');
        match chosen.event.widget.starts_with("checkbox") {
            true => is_on[index] ^= true,
            false => met[index].iter_mut().zip(is_on).for_each(|(met, is_on)| *met |= is_on),
        }
        (step, count) = (Some(chosen), count + 1);
    }
    count
}

#[test]
fn explore_gives_every_command_under_every_setting_far_sooner_than_chance() {
    let [explore, random] = [StrategyName::Explore, StrategyName::Random]
        .map(|name| (0..5).map(|seed| actions_for_all_pairs(name, seed)).sum::<usize>());
    assert!(explore * 3 < random, "{explore}, {random}");
}

/// Ten dialogs of twelve buttons, and perhaps a new one in the last. The actions until that or all have been clicked.
fn actions_in_dialogs(atlas: &Atlas, seed: u64, has_new_button: bool) -> usize {
    let buttons = |count| (b'A'..).take(count).map(|letter| format!(" button \"{}\"\n", char::from(letter)));
    let (mut explorer, mut step, mut open) = (Explorer::new(atlas, None, seed, usize::MAX), None, None);
    for count in 0.. {
        let outline = match open {
            None => format!("window\n{}", buttons(10).collect::<String>()),
            Some(name) => {
                let new = if has_new_button && name == 'J' { " button \"New\"\n" } else { "" };
                format!("dialog \"Room {name}\"\n button \"Back\"\n{new}{}", buttons(12).collect::<String>())
            }
        };
        let scene = Scene::new(Arc::new(Screen::from_outline(&outline).unwrap()), &[]);
        let chosen = choose_click(&mut explorer, &scene, step.take()).expect("it goes on");
        match chosen.event.widget.trim_start_matches("button:") {
            "New" => return count,
            _ if !has_new_button && atlas.with_graph(|graph| graph.events_tried() == 140) => return count,
            "Back" => open = None,
            name => open = open.or(name.chars().next()),
        }
        step = Some(chosen);
    }
    unreachable!()
}

#[test]
fn what_is_new_since_the_last_campaign_is_tried_far_sooner() {
    let atlas = |memory: &Memory| Atlas::new(StateGraph::default(), StrategyName::Explore, memory);
    let earlier = atlas(&Memory::default());
    actions_in_dialogs(&earlier, 0, false);
    let [fresh, remembering] = [Memory::default(), earlier.with_graph(|graph| Memory::of(graph))]
        .map(|memory| (1..=10).map(|seed| actions_in_dialogs(&atlas(&memory), seed, true)).sum::<usize>());
    assert!(remembering * 3 < fresh, "{remembering}, {fresh}");
}
