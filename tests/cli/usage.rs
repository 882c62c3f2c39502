//! From profiles to models and suites, with no application.

use crate::support::Workspace;

const FIGURE_2: &str = "1 2\n1 3 1 2\n1 2 2 2\n";

#[test]
#[cfg(target_os = "linux")]
fn the_paper_method_prints_what_its_plain_definition_does() {
    use rand::{RngExt, SeedableRng};

    use crate::support::{finish, in_repository};

    let (workspace, mut rng) = (Workspace::new(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    workspace.write("log.txt", FIGURE_2);
    assert_eq!(workspace.stdout("generate log.txt --method paper --format lines", &[]), "1\n1 3 1 2\n1 3\n");
    for round in 0..40 {
        let names = ["a", "b", "Save", "10", "9", "é", "z"];
        let mut line = || {
            (0..rng.random_range(1..12))
                .map(|_| names[rng.random_range(0..2 + round % 6)])
                .collect::<Vec<_>>()
                .join(" ")
        };
        workspace.write("log.txt", &(0..=round / 2).map(|_| line() + "\n").collect::<String>());
        let history = (1 + round % 5).to_string();
        let reference = in_repository("benches/peers/pefg_reference.py");
        let expected =
            finish(workspace.program("/usr/bin/python3").args([&reference, "log.txt", "-H", &history]));
        let printed =
            workspace.stdout("generate log.txt --method paper --format lines --history", &[&history]);
        assert_eq!(printed, expected.expect(0, &[]).output, "{}", workspace.read("log.txt"));
    }
}

#[test]
fn the_model_gives_the_papers_table_1() {
    let workspace = Workspace::new();
    workspace.write("log.txt", "1 2\n1 3 1\n1 2 2 2 1\n");
    let text = workspace.stdout("model log.txt --event 1", &[]);
    let lines: Vec<String> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let table = [
        "Event 1: prior 0.3125, taken 5 times",
        "After",
        "1.0000 3 of 3 INIT",
        "0.2500 1 of 4 2",
        "1.0000 1 of 1 3",
        "1.0000 1 of 1 1 3",
        "0.5000 1 of 2 2 2",
        "1.0000 1 of 1 INIT 1 3",
        "1.0000 1 of 1 2 2 2",
        "1.0000 1 of 1 1 2 2 2",
        "1.0000 1 of 1 INIT 1 2 2 2",
        "Followed by",
    ];
    assert_eq!(lines[2..14], table);
    assert!(
        workspace.stdout("model log.txt --sequence", &["1 3 1"]).starts_with("0.3333 as a whole sitting")
    );
    assert!(workspace.stdout("model log.txt --after", &["3 2"]).starts_with("After 2, the longest part"));
    workspace.gallivant("model log.txt --event 4", &[]).expect(2, &["no event `4`"]);
}

#[test]
fn a_suite_in_any_format_reads_back_as_the_same_tests() {
    let workspace = Workspace::new();
    workspace
        .write("log.txt", "main/button:Add/click main/textbox:Name/type <&>\nmain/button:Add/click open\n");
    let expected = workspace.stdout("generate log.txt --method likely --format lines", &[]);
    assert_eq!(expected.lines().count(), 2);
    for format in ["xml", "matrix", "lines"] {
        let generate = format!("generate log.txt --method likely --out tests --format {format}");
        workspace.gallivant(&generate, &[]).expect(0, &["2 tests of 5 steps", "100% of their pairs"]);
        assert_eq!(
            workspace.stdout("generate tests --method likely --format lines", &[]),
            expected,
            "{format}"
        );
    }
    assert!(workspace.path("tests/.earlier/1/test-001.xml").exists());
}

#[test]
fn events_that_lack_a_selector_are_listed() {
    let workspace = Workspace::new();
    workspace.write("log.csv", "Session;Time;Event\na;2;buy\na;1;search\na;3;ping\nb;1;leave\n");
    workspace.write("map.txt", "search type textbox << socks\nbuy click button[name=Buy]\nping skip\n");
    workspace
        .gallivant("generate log.csv --selectors map.txt", &[])
        .expect(0, &["1 event cannot be run", "file: leave\n"]);
    assert!(workspace.read("gallivant-tests/test-001.xml").contains("button[name=Buy]"));
}

#[test]
fn bad_profiles_leave_no_suite() {
    let workspace = Workspace::new();
    workspace.write("profiles/a.txt", FIGURE_2).write("profiles/b.xml", "<Profile>\n<Step><Window>");
    workspace.write("empty/notes.md", "").write("m.matrix", "1 7\n").write("m.map", "");
    workspace.gallivant("generate profiles", &[]).expect(2, &["b.xml, line 2"]);
    workspace.gallivant("generate empty", &[]).expect(2, &["empty: it holds no profiles"]);
    workspace.gallivant("generate m.matrix", &[]).expect(2, &["m.ma"]);
    workspace
        .gallivant("generate profiles/a.txt --method likely --max-steps 1", &[])
        .expect(2, &["no test fits"]);
    assert!(!workspace.path("gallivant-tests").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn names_stay_text_in_every_export() {
    let (workspace, name) = (Workspace::new(), r#"</script><img/src=x>\"#.to_owned() + "\"");
    workspace.write("log.txt", &format!("open {name} INIT\n"));
    let json: serde_json::Value =
        serde_json::from_str(&workspace.stdout("model log.txt --format json", &[])).unwrap();
    assert_eq!(json["models"][0]["likeliest"][0]["events"], serde_json::json!(["open", name, "\"INIT\""]));
    assert!(
        workspace
            .stdout("model log.txt --format dot", &[])
            .contains(r#""open" -> "</script><img/src=x>\\\"" ["#)
    );
    workspace.stdout("model log.txt --out model.html", &[]);
    let page = workspace.rendered("model.html#open");
    assert!(page.contains(r#"<span>&lt;/script&gt;&lt;img/src=x&gt;\"</span>100.0%"#), "{page}");
}
