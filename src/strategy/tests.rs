use std::sync::Arc;

use super::*;
use crate::ui::{Observation, Role, Screen, Verb};

const DEPTH: usize = 8;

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
        let atlas = Atlas::new(StateGraph::default(), name);
        let mut explorer = Explorer::new(&atlas, None, seed, 20_000);
        let (mut number, mut step, mut count) = (0, None, 0);
        while number < DEPTH {
            let scene = room(number);
            let buttons = scene.screen.ids().filter(|&id| scene.screen[id].role == Role::Button);
            let actions: Vec<Action> = buttons.map(|id| Action::new(id, Verb::Click)).collect();
            let moment = Moment { step: step.take(), seen: Observation::default(), ..Moment::default() };
            let turn = Turn { moment: &moment, scene: &scene, faults: &[], actions: &actions };
            explorer.see(&turn);
            let Choice::Act(chosen) = explorer.choose(&turn) else { break };
            number = if chosen.label.contains("On") { number + 1 } else { 0 };
            (step, count) = (Some(*chosen), count + 1);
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
