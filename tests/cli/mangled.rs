//! Good files and texts with random edits. Each is refused with a reason, or read into something that works.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or another run.

#![cfg(target_os = "linux")]

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use gallivant::formats::{Import, Sequence, flow_graph_xml, read_accepted, read_flow_graph};
use gallivant::model::{FlowEdge, FlowEvent, FlowGraph, Method, Prerequisite, Recipe, Usage};
use gallivant::ui::{Chord, Event, Scene, Screen, Selector, Spot, Verb};
use gallivant::workflow::check;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{Workspace, fixture, in_repository};

const SEQUENCE: &str = include_str!("../fixtures/format-1/sequence.xml");
const OUTLINE: &str = "window \"Shop 2\" :front\n  table #rows\n    cell \"Tea\" = \"1\" :selected @0,0,40,20\n  button \"OK\" :disabled";
const PIECES: [&str; 32] = [
    "",
    " ",
    "\n",
    "\r",
    "\t",
    "\0",
    "\"",
    "'",
    "\\",
    "<",
    ">",
    "&",
    "&#0;",
    "(",
    ")",
    "[",
    "]",
    "{",
    ",",
    ";",
    ":",
    "/",
    "#",
    "-",
    "+",
    "%",
    "0",
    "2147483647",
    "99999999999999999999",
    "é",
    "\u{feff}",
    "🦦",
];

/// Each edit replaces a stretch by an awkward piece, or by a copy of another stretch.
fn mangled(good: &str) -> impl Strategy<Value = String> + use<> {
    let edit =
        (any::<Index>(), prop_oneof![0..2_usize, 0..40_usize], select(&PIECES[..]), any::<Option<Index>>());
    let good = good.to_owned();
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        edits.into_iter().fold(good.clone(), |mut text, (at, length, piece, source)| {
            let stretch = |at: Index, length| {
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                start..text.floor_char_boundary(start + length)
            };
            let new = source.map_or(piece.to_owned(), |source| text[stretch(source, length + 1)].to_owned());
            text.replace_range(stretch(at, length / 2), &new);
            text
        })
    })
}

/// `read` asserts what it likes, and tells whether the text was accepted. Some edit must be.
fn fuzz(good: &str, share_of_cases: u32, read: impl Fn(&str) -> bool) {
    assert!(read(good), "{good}");
    let usual = Config::default();
    let rng_seed = if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    let config = Config { cases: usual.cases / share_of_cases, failure_persistence: None, rng_seed, ..usual };
    let was_any_accepted = std::cell::Cell::new(false);
    let tried = TestRunner::new(config).run(&mangled(good), |text| {
        was_any_accepted.set(read(&text) | was_any_accepted.get());
        Ok(())
    });
    tried.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(was_any_accepted.get(), "no edit of this was accepted: {good}");
}

/// `use_it` gets what was read, and the file, to write it back to. A refusal must name the file.
fn fuzz_file<T, E: Display>(
    name: &str,
    good: &str,
    read: impl Fn(&Path) -> Result<T, E>,
    use_it: impl Fn(T, &Path),
) {
    let space = Workspace::new();
    space.write("log.matrix", "1 2\n2 1 0\n").write("log.txt", "search checkout\n");
    fuzz(good, 1, |text| {
        let file = space.write(name, text).path(name);
        let read = read(&file).map(|content| use_it(content, &file));
        let folder = space.path("").display().to_string();
        read.inspect_err(|error| assert!(error.to_string().contains(&folder), "{error}")).is_ok()
    });
}

#[test]
fn a_sequence_that_is_read_is_written_back_the_same() {
    fuzz_file("sequence.xml", SEQUENCE, Sequence::read, |sequence, file| {
        std::fs::write(file, sequence.to_xml()).unwrap();
        assert_eq!(Sequence::read(file).unwrap(), sequence);
    });
}

#[test]
fn a_graph_that_is_read_is_written_back_with_the_same_events_and_edges() {
    let cues = Sequence::read(Path::new(&fixture("format-1/sequence.xml"))).unwrap().cues;
    let event = |cue| FlowEvent {
        cue,
        kind: "EXPAND".into(),
        is_initial: true,
        edges: [(0, FlowEdge::Follows)].into(),
    };
    let graph = FlowGraph { events: cues.into_iter().map(event).collect() };
    let outline =
        |graph: FlowGraph| Vec::from_iter(graph.events.into_iter().map(|one| (one.cue.name(), one.edges)));
    fuzz_file("graph.efg", &flow_graph_xml(&graph), read_flow_graph, |graph, file| {
        std::fs::write(file, flow_graph_xml(&graph)).unwrap();
        assert_eq!(outline(read_flow_graph(file).unwrap()), outline(graph));
    });
}

#[test]
fn profiles_that_are_read_give_a_suite_that_reaches_every_event() {
    let table = "Export\nsession;date;time;event\n1;01/02/2024;9:15 PM;search\n1;13/02/2024;10:00:01.5;\"pay; now\"\n";
    let stamps = "user_id,timestamp,page\na,2024-02-01T10:00:00+01:00,home\na,2024-02-01T10:00:02Z,cart\nb,2024-02-01 09:00:00Z,home\n";
    let recording = r##"{"steps": [{"type": "click", "selectors": [["aria/Pay[role=\"button\"]"], "#pay"]},
        {"type": "keyDown", "key": "Control"}, {"type": "keyDown", "key": "s"}, {"type": "navigate", "url": "http://shop/a"}]}"##;
    let map = "1 <Window>main</Window><Component>OK</Component><Action>click</Action>\n\
               2 <Window>Find</Window><Component>x</Component><Action>press</Action>\n";
    let selectors = "search type textbox[name=\"Find\"] << socks\ncheckout key:ctrl+s\nother skip\n";
    for (name, good) in [
        ("profile.xml", SEQUENCE),
        ("lines.txt", "new type save\nopen\ttype main/button:OK/click\n"),
        ("table.csv", table),
        ("stamps.csv", stamps),
        ("recording.json", recording),
        ("log.map", map),
        ("selectors", selectors),
    ] {
        let import = |file: &Path| match name {
            "log.map" => Import::of([file.with_extension("matrix")]),
            "selectors" => {
                Import { selectors: Some(file.into()), ..Import::of([file.with_file_name("log.txt")]) }
            }
            _ => Import::of([file]),
        };
        fuzz_file(
            name,
            good,
            |file| import(file).read(),
            |profiles, _| {
                let usage = Usage::new(profiles, 3);
                for method in [Method::Coverage, Method::Paper] {
                    assert_eq!(usage.generate(&Recipe { method, ..Recipe::default() }).unwrap().unreached, 0);
                }
            },
        );
    }
}

#[test]
fn each_accepted_id_stands_in_its_file() {
    fuzz_file("accepted", "# Until May\n6a2b9634  SIGSEGV\n0000beef\n", read_accepted, |ids, file| {
        let text = std::fs::read_to_string(file).unwrap().to_lowercase();
        assert!(ids.iter().all(|id| text.contains(&id.to_string())), "{ids:?}");
    });
}

#[test]
fn a_selector_finds_what_it_finds_inside_is() {
    let screen = Screen::from_outline(OUTLINE).unwrap();
    for good in [
        r#"window:has(> table) cell[name^="T" i]:not(:nth-child(2)), #rows + *"#,
        r#"[text=/^\d+$/i] ~ :dom("a")"#,
    ] {
        fuzz(good, 1, |text| {
            let Ok(selector) = text.parse::<Selector>() else { return false };
            let wrapped: Selector = format!(":is({text})").parse().unwrap();
            assert_eq!(selector.find(&screen, None), wrapped.find(&screen, None));
            true
        });
    }
}

#[test]
fn each_event_of_an_outline_has_a_name_without_spaces() {
    fuzz(OUTLINE, 1, |text| {
        let Ok(screen) = Screen::from_outline(text) else { return false };
        let scene = Scene::new(screen.into(), &[]);
        let mut names = scene.screen.ids().map(|id| scene.event(id, Verb::Click).to_string());
        assert_eq!(names.find(|name| name.contains(char::is_whitespace)), None);
        true
    });
}

#[test]
fn names_of_keys_events_and_places_read_back_as_they_print() {
    fn reads_back<T: FromStr + Display + PartialEq>(text: &str) -> bool {
        let Ok(value) = text.parse::<T>() else { return false };
        assert!(value.to_string().parse().ok() == Some(value));
        true
    }
    fuzz("ctrl+shift+f5", 1, reads_back::<Chord>);
    fuzz("main/File/menuitem:Save_As/key:alt+x", 1, reads_back::<Event>);
    fuzz("40%,75%", 1, reads_back::<Spot>);
    fuzz("Open or New before Save", 1, |text| text.parse::<Prerequisite>().is_ok());
}

#[test]
fn a_protocol_is_sound_or_its_mistake_is_placed() {
    let space = Workspace::new();
    for name in ["homebank", "mousepad"] {
        fuzz(
            &std::fs::read_to_string(in_repository(&format!("protocols/{name}.rhai"))).unwrap(),
            8,
            |text| {
                let checked = check(&space.write("p.rhai", text).path("p.rhai"));
                checked.inspect_err(|error| assert!(error.to_string().contains("p.rhai"), "{error}")).is_ok()
            },
        );
    }
}
