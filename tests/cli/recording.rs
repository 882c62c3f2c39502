//! Recording what a person does, with real input on a display that stands for theirs.

#![cfg(target_os = "linux")]

use gallivant::formats::Sequence;
use gallivant::ui::Cue;
use rustix::process::Signal;

use crate::support::{Desktop, Running, Workspace, await_until, buttons, finish, in_repository, page};

/// Takes steps in `spy`, each a click on a selector or `type TEXT` or `key KEYS`.
///
/// Returns the same as `xdotool`'s words, and the events that they are.
pub fn rehearse(space: &Workspace, application: &[String], steps: &[&str]) -> (String, Vec<String>) {
    let line = |step: &&str| match step.split_once(' ') {
        Some(("type", text)) => {
            let keys: Vec<String> = text.chars().map(|key| format!("U{:04X}", key as u32)).collect();
            format!("= \"do key --delay 2 {}\"\ntype :focus:editable:usable << {text}\n", keys.join(" "))
        }
        Some(("key", keys)) => format!("= \"do key {keys}\"\nkey:{keys} :front\n"),
        _ => format!(
            "= let one = screen.first(`{step}:usable`); `do mousemove ${{one.x + 12}} ${{one.y + one.height / 2}} click --delay 2 1`\nclick {step}\n"
        ),
    };
    space.write("lines", &steps.iter().map(line).collect::<String>());
    let lines = std::fs::File::open(space.path("lines")).unwrap();
    let said = finish(space.command("spy --live", application).stdin(lines)).output;
    let words: Vec<&str> =
        said.lines().filter_map(|line| line.strip_prefix("\"do ")?.strip_suffix('"')).collect();
    let events: Vec<String> = said
        .lines()
        .filter_map(|line| Some(line.strip_suffix(']')?.rsplit_once("  [")?.1.to_owned()))
        .collect();
    assert!(
        words.len() == steps.len() && events.len() == steps.len(),
        "{}",
        gallivant::ui::shorten(&said, 20_000)
    );
    (words.join(" "), events)
}

pub fn start_recording(space: &Workspace, desktop: &Desktop, flags: &str, application: &[String]) -> Running {
    let mut command = space.command(&format!("record {flags}"), application);
    let mut recording = Running::start(command.env("DISPLAY", &desktop.display).env("HOME", space.path("")));
    recording.await_line("Recording.");
    recording
}

/// The newest profile: its file, and its events.
pub fn newest_profile(space: &Workspace) -> (String, Vec<String>) {
    let files = std::fs::read_dir(space.path("profiles")).unwrap().map(|entry| entry.unwrap().path());
    let Some(file) = files.filter(|file| file.extension().is_some_and(|end| end == "xml")).max() else {
        return Default::default();
    };
    (file.display().to_string(), Sequence::read(&file).unwrap().cues.iter().map(Cue::name).collect())
}

#[test]
fn generated_tests_find_a_fault_that_no_recorded_sitting_has_met() {
    let space = Workspace::new();
    let desktop = Desktop::start(&space);
    let editor = buttons(&[
        "state = {}",
        "New=state['pages'] = 1",
        "Import=state['pages'] = 0",
        "Edit=state['edited'] = True",
        "Save=open(os.path.expanduser('~/saved'), 'w')",
        "Print=status.set_text(str(60 / state['pages']))",
        "Quit=Gtk.main_quit()",
    ]);
    for sitting in [["Import", "Edit", "Save", "Quit"], ["New", "Edit", "Print", "Quit"]] {
        let steps = sitting.map(|name| format!("button[name={name}]"));
        let (words, events) = rehearse(&space, &editor, &steps.each_ref().map(String::as_str));
        let recording = start_recording(&space, &desktop, "", &editor);
        desktop.act(&words);
        recording.finish().expect(0, &["Saved 4 steps"]);
        assert_eq!(newest_profile(&space).1, events);
    }
    assert!(space.path("saved").exists(), "the person's work is kept");

    space.run("--tests profiles", &editor).expect(0, &["2 of 2 tests feasible"]);
    space.gallivant("generate profiles --method likely --history 1 --out tests", &[]).expect(0, &["4 tests"]);
    space.run("--tests tests", &editor).expect(1, &["4 of 4 tests feasible; 0.250 faults a run"]);
    assert_eq!(space.findings(), ["exception: ZeroDivisionError: division by zero"]);
}

#[test]
fn quick_input_in_menus_and_dialogs_is_recorded_without_its_text_and_outlasts_a_crash() {
    let space = Workspace::new();
    let (desktop, pantry) = (Desktop::start(&space), [in_repository("examples/pantry.py")]);
    let steps = [
        "button[name^=Add]",
        "type Lovelace",
        "dialog button[name=Add]",
        "menuitem[name=Tools]",
        "menuitem[name^=Settings]",
        "checkbox",
        "key Escape",
        "cell[name=Lovelace]",
        "menuitem[name=Tools]",
        "menuitem[name^=Print]",
    ];
    let (words, events) = rehearse(&space, &pantry, &steps);
    let recording = start_recording(&space, &desktop, "--sandbox", &pantry);
    desktop.act(&words);
    recording.finish().expect(0, &["Saved 10 steps"]);
    let (file, recorded) = newest_profile(&space);
    assert_eq!(recorded, events);
    assert!(!space.read(&file).contains("ovelace"));
    space.gallivant(&format!("replay {file}"), &pantry).expect(1, &["SIGSEGV"]);
}

#[test]
fn a_reset_never_writes_into_the_persons_own_home_and_ctrl_c_keeps_the_sitting() {
    let space = Workspace::new();
    let (desktop, application) = (Desktop::start(&space), buttons(&["Work=pass", "Rest=pass"]));
    space
        .write("notes", "mine")
        .write("p.rhai", r#"on_reset(|sandbox| sandbox.write("~/notes", "fixture"));"#);
    let (words, _) = rehearse(&space, &application, &["button[name=Work]", "button[name=Rest]"]);
    let mut recording = start_recording(&space, &desktop, "p.rhai", &application);
    desktop.act(&words);
    await_until("both are saved", || newest_profile(&space).1.len() == 2);
    recording.await_line("Work");
    recording.signal(Signal::INT);
    recording.finish().expect(0, &["The files of this sitting are in", "Saved 3 steps"]);
    assert_eq!(space.read("notes"), "mine");
}

#[test]
fn a_sitting_in_the_browser_is_recorded_and_replays() {
    let space = Workspace::new();
    let (desktop, (url, server)) = (Desktop::start(&space), page("sitting.html"));
    let recording = start_recording(&space, &desktop, &format!("{url} --sandbox --keep-text"), &server);
    let events = || {
        let mut events = newest_profile(&space).1;
        events.dedup();
        events
    };
    // The page is ready before its window is.
    await_until("the window takes input", || {
        desktop.act("mousemove 200 600 click 1 sleep 1");
        !events().is_empty()
    });
    desktop.act("key A d a Tab h u n t e r 2 Tab Down mousemove 1000 600 click 1");
    await_until("it is saved", || events().len() >= 5);
    // The question's default answer is OK, and it takes a key only once it has been up for a moment.
    await_until("it is answered", || {
        desktop.act("sleep 1 key Return sleep 1");
        events().len() > 5
    });
    recording.signal(Signal::TERM);
    recording.finish().expect(0, &[]);
    let (file, events) = (newest_profile(&space).0, events());
    let expected = "main/textbox:Name/click main/textbox:Name/type main/textbox:Key/type main/combobox:Size/option/click main/button:Order/click Sure?/button:OK/click";
    assert_eq!(events[..6].join(" "), expected);
    assert!(!space.read(&file).contains("hunter"));
    space.gallivant(&format!("replay {file} {url}"), &server).expect(1, &["Error: Ada ordered M"]);
}

#[test]
fn spy_names_what_is_clicked_in_the_browser() {
    let space = Workspace::new();
    let (desktop, (url, server)) = (Desktop::start(&space), page("sitting.html"));
    let mut command = space.command(&format!("spy --show {url}"), &server);
    let mut spy =
        Running::start(command.env("DISPLAY", &desktop.display).stdin(std::process::Stdio::piped()));
    spy.await_line("With --show");
    await_until("the field is named", || {
        desktop.act("mousemove 200 600 click 1 sleep 1");
        spy.times_said(r#"textbox[name="Name"]"#) > 1
    });
}
