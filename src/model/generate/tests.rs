use rand::{RngExt, SeedableRng};

use super::*;
use crate::model::{EDGE, FlowEdge, FlowEvent, Profiles, ProfilesBuilder};

const FIGURE_2: &str = "1 2, 1 3 1 2, 1 2 2 2";

fn usage(profiles: &str, history: usize) -> Usage {
    Usage::new(Profiles::from_names(profiles.split(',').map(str::split_whitespace)), history)
}

fn lines(usage: &Usage, recipe: Recipe) -> Vec<String> {
    usage.generate(&recipe).unwrap().lines().collect()
}

fn by(method: Method) -> Recipe {
    Recipe { method, ..Recipe::default() }
}

fn random_log(seed: u64) -> String {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut profile = || {
        let mut event = rng.random_range(0..3);
        let step = |_| {
            event = (event + rng.random_range(0..4)) % 12;
            format!("e{event} ")
        };
        (0..1 + seed % 15).map(step).collect::<String>()
    };
    (0..1 + seed % 9).map(|_| profile()).collect::<Vec<_>>().join(",")
}

#[test]
fn the_papers_method_gives_the_suites_of_its_figure() {
    assert_eq!(lines(&usage(FIGURE_2, 1), by(Method::Paper)), ["1", "1 2", "1 3"]);
    assert_eq!(lines(&usage(FIGURE_2, 5), by(Method::Paper)), ["1", "1 3 1 2", "1 3"]);
}

#[test]
fn every_test_starts_as_users_do_and_takes_only_their_transitions() {
    for seed in 0..120 {
        let usage = usage(&random_log(seed), 1 + seed as usize % 5);
        for method in [Method::Coverage, Method::Paper, Method::Likely, Method::Rare] {
            for max_steps in [None, Some(25)] {
                let suite = usage.generate(&Recipe { max_steps, ..by(method) }).unwrap();
                assert!(
                    !suite.tests.is_empty() && suite.steps() <= max_steps.unwrap_or(usize::MAX),
                    "{seed} {method}"
                );
                for test in &suite.tests {
                    let events: Vec<Symbol> =
                        [EDGE].into_iter().chain(test.iter().map(|&cue| cue as Symbol + 1)).collect();
                    assert!(events.windows(2).all(|pair| usage.model.count_of(pair) > 0), "{seed} {method}");
                    let is_whole = usage.model.sequence_probability(&events[1..]) > 0.0;
                    assert!(
                        is_whole || matches!(method, Method::Coverage | Method::Paper),
                        "{seed} {method}"
                    );
                }
            }
        }
    }
}

#[test]
fn with_few_profiles_the_default_suite_covers_them_whole() {
    for seed in 0..120 {
        let suite = usage(&random_log(seed), 5).generate(&Recipe::default()).unwrap();
        assert_eq!(
            (suite.unreached, suite.coverage),
            (0, Coverage { events: 1.0, pairs: 1.0, triples: 1.0 })
        );
    }
}

#[test]
fn an_event_that_one_user_in_thousands_takes_is_still_reached() {
    let usage = usage(&format!("{}a b odd c", "a b c,".repeat(9000)), 5);
    assert_eq!(lines(&usage, Recipe::default()), ["a b c", "a b odd"]);
    assert_eq!(lines(&usage, Recipe { max_steps: Some(3), ..Recipe::default() }), ["a b c"]);
}

#[test]
fn likely_and_rare_sequences_come_in_order_of_probability() {
    let usage = usage("a b, a b, a b, a c, a c, d e", 1);
    assert_eq!(lines(&usage, by(Method::Likely)), ["a b", "a c", "d e"]);
    assert_eq!(lines(&usage, by(Method::Rare)), ["d e", "a c", "a b"]);
    let looping = self::usage("a b a c", 1);
    assert_eq!(
        lines(&looping, Recipe { max_tests: Some(3), ..by(Method::Likely) }),
        ["a c", "a b a c", "a b a b a c"]
    );
}

#[test]
fn a_prerequisite_is_met_by_a_detour_or_the_test_is_left_out() {
    let usage = usage("menu save, menu save, menu open edit menu save, menu new menu print", 1);
    let needing = |sentences: &[&str]| {
        let prerequisites = sentences.iter().map(|sentence| sentence.parse().unwrap()).collect();
        usage.generate(&Recipe { prerequisites, ..by(Method::Paper) }).unwrap()
    };
    let saving = |suite: Suite| suite.lines().filter(|test| test.contains("save")).collect::<Vec<_>>();
    assert_eq!(saving(needing(&[])), ["menu save"]);
    assert_eq!(saving(needing(&["open or new before save"])), ["menu new menu save"]);
    assert_eq!(
        saving(needing(&["new before save", "edit before new"])),
        ["menu open edit menu new menu save"]
    );
    assert_eq!(needing(&["print before save"]).left_out, 1);
    assert_eq!(needing(&["new before open", "open before new"]).left_out, 3);
    assert!("open new before save".parse::<Prerequisite>().is_err());
}

#[test]
fn a_small_class_of_users_is_served_like_a_large_one() {
    let mut builder = ProfilesBuilder::default();
    for (class, profile, times) in [("reader", "a b c", 50), ("reader", "d e f", 40), ("admin", "x y z", 1)] {
        for _ in 0..times {
            for name in profile.split(' ') {
                let cue = builder.cue_named(name);
                builder.push(cue);
            }
            builder.end(class);
        }
    }
    let usage = Usage::new(builder.finish(), 5);
    for method in [Method::Coverage, Method::Likely] {
        assert_eq!(lines(&usage, Recipe { max_steps: Some(6), ..by(method) }), ["x y z", "a b c"]);
    }
}

#[test]
fn classes_are_told_apart_by_how_they_behave() {
    let log = [
        "home read next read next",
        "home edit save edit save",
        "home read next",
        "home read next read next read next",
        "home edit save",
    ];
    let mut profiles = Profiles::from_names(log.repeat(10).iter().map(|profile| profile.split(' ')));
    profiles.detect_classes(2);
    assert_eq!((0..5).map(|profile| profiles.class_of(profile)).collect::<Vec<_>>(), [0, 1, 0, 0, 1]);
}

#[test]
fn given_the_flow_graph_rare_takes_every_edge_that_no_user_took() {
    let event = |name, is_initial, edges: &[usize]| FlowEvent {
        cue: Cue::named(name),
        kind: String::new(),
        is_initial,
        edges: edges.iter().map(|&to| (to, FlowEdge::Follows)).collect(),
    };
    let events =
        vec![event("file", true, &[1, 2]), event("open", false, &[0]), event("export", false, &[0, 2])];
    let (usage, graph) = (usage("file open file open", 5), FlowGraph { events });
    assert_eq!(
        (graph.untouched(&usage).events, graph.untouched(&usage).edges),
        (vec!["export".to_owned()], 3)
    );
    assert_eq!(
        lines(&usage, Recipe { flow_graph: Some(graph), ..by(Method::Rare) }),
        ["file export export file"]
    );
}
