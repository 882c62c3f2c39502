//! Running tests, following profiles, ripping, and carrying profiles over to a new version.

#![cfg(target_os = "linux")]

use gallivant::formats::read_flow_graph;
use gallivant::model::FlowEdge;

use crate::support::{Workspace, buttons, in_repository};

fn pantry() -> [String; 1] {
    [in_repository("examples/pantry.py")]
}

#[test]
fn a_suite_gets_its_menus_opened_and_its_fields_varied_and_an_infeasible_test_is_no_fault() {
    let space = Workspace::new();
    let tests = [
        "main/Tools/menuitem:Statistics/click",
        "main/Stock/button:Add/click Add_Item/textbox:Amount/type Add_Item/button:Add/click",
        "main/Orders/button:Cancel/click",
        "main/File/menuitem:Quit/click main/Stock/button:Copy/click",
    ];
    space.write("tests.txt", &tests.join("\n"));
    let ran = space.run("--tests tests.txt", &pantry());
    ran.expect(
        1,
        &[
            "2 of 4 tests feasible, and 8 runs with other texts",
            "tests.txt#3 is infeasible at step 1",
            "tests.txt#4 is infeasible at step 2",
        ],
    );
    let findings = space.findings();
    assert!(
        findings.len() == 2
            && findings[0].contains("ValueError")
            && findings[1].contains("ZeroDivisionError"),
        "{findings:?}"
    );
    let suite = space.summary().suite.unwrap();
    let zero = suite
        .runs
        .iter()
        .find(|run| run.variant.as_deref() == Some("zero in Add_Item/textbox:Amount/type"))
        .unwrap();
    assert_eq!(zero.faults.iter().map(|(step, _)| *step).collect::<Vec<_>>(), [3]);
    assert!(space.read("gallivant-out/report.html").contains("Infeasible at step 2"));
}

#[test]
fn a_suite_that_cannot_run_is_no_green_run() {
    let (space, application) = (Workspace::new(), buttons(&["Work=pass"]));
    space.write("other.txt", &"main/button:Buy/click\n".repeat(1000)).write("foreign.txt", "checkout\n");
    space.write("stopped.txt", "main/button:Work/click main/button:Rest/click\n");
    for flag in ["--tests", "--profiles"] {
        space
            .run(&format!("{flag} other.txt"), &application)
            .expect(2, &["seem to be of another application"]);
        assert_eq!(space.summary().sequences, 1);
    }
    space.run("--tests foreign.txt", &application).expect(2, &["a --selectors file says how"]);
    space
        .run("--tests stopped.txt", &application)
        .expect(2, &["no test could be run to its end", "stops at step 2"]);
}

#[test]
fn the_usage_strategy_goes_where_users_go_and_ranks_by_that() {
    let space = Workspace::new();
    let idle: Vec<String> = ('a'..='p').map(|letter| format!("Idle {letter}=pass")).collect();
    let parts =
        ["Common=1 / 0", "Rare=os._exit(4)", "Open=pass"].into_iter().chain(idle.iter().map(String::as_str));
    let application = buttons(&parts.collect::<Vec<_>>());
    space.write("log.txt", &("open common open\n".repeat(20) + "open rare\n"));
    space.write("map.txt", "open click [name=Open]\ncommon click [name=Common]\nrare click [name=Rare]\n");
    let protocol = r#"
        stop(|progress| progress.usage_coverage == 1.0 && progress.findings == 2 && progress.actions > 100);
        on_start(|ui| if probability(["INIT", "open"], "rare") != 1.0 / 21.0 { throw "wrong" });"#;
    space
        .write("p.rhai", protocol)
        .run("p.rhai --profiles log.txt --selectors map.txt", &application)
        .expect(1, &["100% of their pairs"]);
    let (events, findings) = (space.events(), space.summary().findings);
    let strayed = events.iter().filter(|event| event.contains("Idle")).count();
    assert!(strayed > 0 && strayed * 3 < events.len(), "{strayed} of {}", events.len());

    space.run("p.rhai --profiles log.txt --selectors map.txt --triage-time 10m", &application).expect(1, &[]);
    let ranked: Vec<_> = space
        .summary()
        .findings
        .into_iter()
        .map(|found| (found.kind, (found.likelihood.unwrap() * 21.0).round()))
        .collect();
    assert_eq!(
        (findings.len(), ranked),
        (2, vec![("exception".to_owned(), 20.0), ("crash".to_owned(), 1.0)])
    );
}

#[test]
fn a_ripped_graph_shows_what_no_user_takes_and_its_tests_run() {
    let space = Workspace::new();
    let application = buttons(&["Ask=tell('Sure?', '', Gtk.ButtonsType.YES_NO)", "Work=pass"]);
    space.gallivant("rip --out app.efg", &application).expect(0, &["to app.efg"]);
    let graph = read_flow_graph(&space.path("app.efg")).unwrap();
    let place = |name: &str| graph.events.iter().position(|event| event.cue.name() == name).expect(name);
    let [ask, work, yes] =
        ["main/button:Ask/click", "main/button:Work/click", "Information/button:Yes/click"].map(place);
    let edge = |from: usize, to| graph.events[from].edges.get(&to).copied();
    assert_eq!(
        [edge(ask, yes), edge(ask, work), edge(yes, work)],
        [Some(FlowEdge::Reaches), None, Some(FlowEdge::Follows)]
    );
    assert!(
        graph.events[ask].is_initial && !graph.events[yes].is_initial && graph.events[yes].kind == "TERMINAL"
    );

    space.write("log.txt", "main/button:Work/click\n");
    assert!(space.stdout("model log.txt --efg app.efg", &[]).contains("  Information/button:Yes/click\n"));
    space.gallivant("generate log.txt --method rare --efg app.efg --out tests", &[]).expect(0, &[]);
    space.run("--tests tests", &application).expect(0, &[]);
    let suite = space.summary().suite.unwrap();
    assert!(
        suite.feasible == suite.tests && space.events().contains(&"Information/button:No/click".to_owned())
    );
}

#[test]
fn tests_are_carried_over_to_a_new_version_and_its_screens_compared() {
    let space = Workspace::new();
    let clock = "add(Gtk.Label(label=time.strftime('%H:%M:%S')))";
    let old = buttons(&[clock, "Add=status.set_text('Sum: 2')", "Wipe=pass"]);
    let new = buttons(&[clock, "Add item=status.set_text('Sum: 3')"]);
    space.write("old/a.txt", "main/button:Add/click\n").write("old/b.txt", "main/button:Wipe/click\n");
    space.gallivant("rip --out new.efg", &new).expect(0, &[]);
    let carried =
        ["main/button:Add/click is now main/button:Add_item/click", "main/button:Wipe/click has no match"];
    space.gallivant("carry old --efg new.efg --out new", &[]).expect(0, &carried);
    space.gallivant("carry old --efg new.efg --out new", &[]).expect(2, &["it is not empty"]);

    space.run("--tests old --out before", &old).expect(0, &[]);
    space.run("--tests old --baseline before", &old).expect(0, &[]);
    assert_eq!(space.summary().differences, []);
    space
        .run("--tests new --baseline before", &new)
        .expect(0, &[r#"new/a.xml, step 1: main/label:Sum was "Sum: 2" and is "Sum: 3""#]);
    assert_eq!(space.summary().differences.len(), 4);
}
