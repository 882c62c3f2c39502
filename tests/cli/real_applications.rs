//! Slow tests, on large applications. `make test-apps` installs those and runs them.

#![cfg(target_os = "linux")]

use rustix::process::Signal;

use crate::recording::{newest_profile, rehearse, start_recording};
use crate::support::{Desktop, Workspace, await_until, finish, in_repository};

/// Each fault of the demo, by words from its report, and the fewest steps that show it.
const PANTRY_FAULTS: [(&str, usize); 12] = [
    ("re.error", 1),
    ("in remove", 1),
    ("KeyError: 'server'", 2),
    ("UNIQUE constraint", 2),
    ("Error 91", 2),
    ("invalid literal", 3),
    ("ZeroDivisionError", 3),
    ("exit status 3", 3),
    ("in print_label", 3),
    ("stopped answering", 4),
    ("in stocktake", 5),
    ("KeyError: None", 6),
];

fn is_used_without_false_alarms(command: &[&str]) {
    let space = Workspace::new();
    space.run("--time 2m", &command.iter().map(|&word| word.to_owned()).collect::<Vec<_>>());
    let (summary, events) = (space.summary(), space.events());
    let count = |holds: fn(&String) -> bool| events.iter().filter(|event| holds(event)).count();
    let used = [
        count(|event| event.contains("menuitem")),
        count(|event| !event.starts_with("main/")),
        count(|event| event.ends_with("/type")),
    ];
    println!(
        "{}: {} actions, {} states; in menus, in dialogs, typing: {used:?}",
        command[0], summary.actions, summary.states
    );
    assert_eq!(summary.problem, None);
    assert!(used.iter().all(|&times| times >= 5), "{used:?}");
    // These programs do have faults. One that is not known needs a look, and then a place here.
    let known = [
        "UnsupportedCharsetException",
        "IllegalCharsetNameException",
        r#"because "button" is null"#,
        r#"because "path" is null"#,
        // HomeBank's segfault in the print preview of a stacked chart.
        "6851eb30",
    ];
    let described = summary.findings.iter().map(|found| format!("{} {}", found.id, found.message));
    let unknown: Vec<_> =
        described.filter(|found| !known.iter().any(|fault| found.contains(fault))).collect();
    assert!(unknown.is_empty(), "{unknown:?}\n{}", space.read("gallivant-out/junit.xml"));
}

macro_rules! applications {
    ($($name:ident: $command:expr,)*) => {$(
        #[test]
        #[ignore = "slow; `make test-apps` runs it"]
        fn $name() {
            is_used_without_false_alarms(&$command);
        }
    )*};
}

applications! {
    mousepad: ["mousepad"],
    homebank: ["homebank"],
    featherpad: ["featherpad"],
    calculator: ["gnome-calculator"],
    jedit: ["jedit"],
    writer: ["soffice", "--writer"],
}

#[test]
#[ignore = "slow; `make test-apps` runs it"]
fn the_shipped_protocols_run() {
    for name in ["mousepad", "homebank", "featherpad", "jedit"] {
        let space = Workspace::new();
        let protocol = in_repository(&format!("protocols/{name}.rhai"));
        let finished = finish(space.run_command("--time 20s", &[]).arg(protocol));
        println!("{name}: {:?}", space.findings());
        assert_eq!(space.summary().problem, None, "{}", finished.output);
    }
}

#[test]
#[ignore = "slow; `make test-apps` runs it"]
fn each_kept_fault_of_a_real_application_replays() {
    let in_folder =
        |folder: std::path::PathBuf| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sequences: Vec<_> = in_folder(in_repository("examples/faults").into()).flat_map(in_folder).collect();
    assert!(sequences.len() >= 10);
    for sequence in sequences {
        let application = sequence.parent().unwrap().file_name().unwrap().display();
        let protocol = in_repository(&format!("protocols/{application}.rhai"));
        let id = gallivant::formats::Sequence::read(&sequence).unwrap().expected.unwrap().id.to_string();
        finish(Workspace::new().command("replay", &[]).arg(&sequence).arg(protocol)).expect(1, &[&id]);
    }
}

#[test]
#[ignore = "slow; `make test-apps` runs it"]
fn each_fault_of_the_demo_is_one_short_finding_that_always_replays() {
    let (space, pantry) = (Workspace::new(), [in_repository("examples/pantry.py")]);
    space.gallivant("run --seed 1 --time 60s", &pantry).expect(1, &[]);
    let findings = space.summary().findings;
    let mut unmatched = PANTRY_FAULTS.to_vec();
    for found in &findings {
        let replay = || space.gallivant(&format!("replay gallivant-out/findings/{}", found.id), &pantry);
        let report = replay().expect(1, &[]).output.clone();
        let fault = unmatched.iter().position(|(words, _)| report.contains(words));
        let (words, fewest) =
            unmatched.remove(fault.unwrap_or_else(|| panic!("a second finding for one fault: {report}")));
        println!("{words}: {} steps, at least {fewest}", found.steps);
        assert!(found.steps <= fewest + 2, "{found:?}");
        (1..10).for_each(|_| _ = replay().expect(1, &[&found.id.to_string()]));
    }
    assert!(findings.len() >= 10, "not found: {unmatched:?}");
}

/// Repeats the steps as fast as `xdotool` can, until they make 500 clicks and keys.
fn is_recorded_exactly(command: &str, round: &[&str]) {
    let (space, application) = (Workspace::new(), [command.to_owned()]);
    let inputs: usize = round.iter().map(|step| step.strip_prefix("type ").map_or(1, str::len)).sum();
    let rounds = 500usize.div_ceil(inputs);
    let (desktop, (words, events)) =
        (Desktop::start(&space), rehearse(&space, &application, &round.repeat(rounds)));
    let recording = start_recording(&space, &desktop, "--sandbox", &application);
    let started = std::time::Instant::now();
    desktop.act(&words);
    println!("{command}: {} inputs in {:?}, {} events", inputs * rounds, started.elapsed(), events.len());
    await_until("all is recorded", || newest_profile(&space).1.len() >= events.len());
    recording.signal(Signal::TERM);
    recording.finish().expect(0, &[]);
    let (file, recorded) = newest_profile(&space);
    assert_eq!(recorded[..events.len()], events);
    space.gallivant(&format!("replay {file}"), &application).expect(0, &["the fault did not show"]);
}

#[test]
#[ignore = "slow; `make test-apps` runs it"]
fn quick_input_on_mousepad_is_recorded() {
    let round = [
        "textbox:multiline",
        "type ab",
        "menuitem[name^=Document]",
        "menuitem[name^=Word]",
        "menuitem[name=Edit]",
        "menuitem[name^=Preferences]",
        "tab[name=Editor]",
        "checkbox[name*=indentation]",
        "key Escape",
        "menuitem[name=Search]",
        r#"menuitem[name^="Go to"]"#,
        "key Escape",
    ];
    is_recorded_exactly("mousepad", &round);
}

#[test]
#[ignore = "slow; `make test-apps` runs it"]
fn quick_input_on_featherpad_is_recorded() {
    let round = [
        "textbox:multiline",
        "type ab",
        "menuitem[name=Options]",
        "[name^=Wrap]",
        "menuitem[name=Help]",
        "menuitem[name=About]",
        "tab[name^=Translators]",
        "dialog button[name=Close]",
        "menuitem[name=Edit]",
        r#"menuitem[name="Select All"]"#,
    ];
    is_recorded_exactly("featherpad", &round);
}

macro_rules! sites {
    ($($name:ident: $protocol:literal, $known:expr,)*) => {$(
        #[test]
        #[ignore = "slow; `make test-apps` runs it"]
        fn $name() {
            let (space, known): (_, &[&str]) = (Workspace::new(), &$known);
            let ran = space.run(&format!("{} --time 5m", in_repository($protocol)), &[]);
            let is_known = |found: &String| known.iter().any(|fault| found.contains(fault));
            assert!(ran.status < 2 && space.summary().states > 20 && space.findings().iter().all(is_known), "{}", ran.output);
        }
    )*};
}

sites! {
    datasette: "protocols/datasette.rhai", [],
    // A pop-up that has left its form opens the next one in itself, and then closes itself without end.
    django_admin: "protocols/django-admin.rhai", ["Maximum call stack size exceeded"],
    swagger_ui: "protocols/swagger-ui.rhai", [],
}
