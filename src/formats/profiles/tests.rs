use std::io::Write;

use rand::{RngExt, SeedableRng};

use super::*;
use crate::formats::{SuiteFormat, write_suite};
use crate::model::{Recipe, Usage};

const TABLE: &str = "session,time,event\n1,2024-03-01 10:00:00,open\n2,2024-03-01 10:00:01,new\n1,2024-03-01 10:00:05,save as\n";
const SITTINGS: [&str; 2] = ["new", "open save_as"];
const PROFILE: &str = "<Profile>\n<Step><Window>Gantt Project_1</Window><Component>New..._R_33</Component>\
                       <Action>doClick</Action><WindowFlag>FALSE</WindowFlag></Step>\n</Profile>";

fn sittings(profiles: &Profiles) -> Vec<String> {
    let names =
        |index| profiles.events(index).map(|event| profiles.name(event)).collect::<Vec<_>>().join(" ");
    let mut sittings: Vec<String> = (0..profiles.len()).map(names).collect();
    sittings.sort();
    sittings
}

fn read_with(
    files: &[(&str, &[u8])],
    adjust: impl FnOnce(&mut Import, &Path),
) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, content)| std::fs::write(folder.path().join(name), content).unwrap());
    let mut import = Import::of([folder.path().join(files[0].0)]);
    adjust(&mut import, folder.path());
    let prefix = folder.path().join("").display().to_string();
    import.read().map(|profiles| sittings(&profiles)).map_err(|error| error.to_string().replace(&prefix, ""))
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    read_with(&[(name, content.as_ref())], |_, _| {})
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let newest_first: Vec<&str> = TABLE.lines().take(1).chain(TABLE.lines().rev().take(3)).collect();
    let saved: [(&str, Vec<u8>); 9] = [
        ("a.csv", TABLE.into()),
        ("a.csv.gz", gzipped(TABLE)),
        ("a.csv", format!("\u{feff}{}", TABLE.replace('\n', "\r\n")).into()),
        ("a.csv", format!("sep=;\n{}", TABLE.replace(',', ";")).into()),
        ("a.txt", utf16(TABLE.replace(',', "\t"))),
        ("a.csv", TABLE.replace("session,time,event", "Session ID, Time Stamp ,EVENT_NAME").into()),
        ("a.csv", format!("Usage in March,,\n\n{}", TABLE.replace("open\n", "open\n,,\n\n")).into()),
        ("a.csv", newest_first.join("\n").into()),
        ("a.csv", TABLE.replace("time,", "date,time,").replace("01 10", "01,10").into()),
    ];
    for (name, content) in saved {
        assert_eq!(read(name, &content).unwrap(), SITTINGS, "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn times_in_any_usual_spelling_give_the_order() {
    for [first, second] in [
        ["2024-03-31T23:30:00+02:00", "2024-03-31T22:00:00.5Z"],
        ["31.03.2024 23:59", "01.04.2024 00:01"],
        ["3/31/24 11:59:00 AM", "3/31/24 1:00:00 PM"],
        ["31/03/2024 9:00", "01/04/2024 8:00"],
        ["Mar 31, 2024 9:00 PM", "April 1, 2024"],
        ["Sun, 31 Mar 2024 23:00:00 GMT", "01-Apr-2024 00:00:00 UTC"],
        ["999.5", "1711922400000"],
        ["45382,5", "45383,25"],
        ["9:59:59", "10:00:00"],
    ] {
        assert_eq!(
            read("a.csv", format!("case;ts;action\n1;{second};b\n1;{first};a")).unwrap(),
            ["a b"],
            "{first}"
        );
    }
}

#[test]
fn a_date_that_reads_both_ways_is_refused_only_if_that_changes_the_order() {
    let table = |other: &str| format!("session,time,event\n1,01/02/2024,a\n1,{other},b\n");
    assert_eq!(read("a.csv", table("01/03/2024")).unwrap(), ["a b"]);
    let error = read("a.csv", table("02/01/2024")).unwrap_err();
    assert!(
        error.starts_with("a.csv, line 2: \"01/02/2024\" could") && error.ends_with("--dates"),
        "{error}"
    );
    for (order, expected) in [(DateOrder::DayFirst, "b a"), (DateOrder::MonthFirst, "a b")] {
        let read = read_with(&[("a.csv", table("02/01/2024").as_bytes())], |import, _| {
            import.columns.dates = Some(order)
        });
        assert_eq!(read.unwrap(), [expected]);
    }
}

#[test]
fn columns_can_be_named_and_joined() {
    let table = b"wer,wann,was,wo\n1,2,click,Save\n1,1,start,\n";
    assert_eq!(
        read("a.csv", table).unwrap_err(),
        "a.csv, line 1: no column holds the session; name one of wer, wann, was, wo with --session-column"
    );
    let named = read_with(&[("a.csv", table)], |import, _| {
        let event = vec!["was".into(), "WO".into()];
        import.columns =
            Columns { session: Some("wer".into()), time: Some("wann".into()), event, ..Columns::default() };
    });
    assert_eq!(named.unwrap(), ["start click/Save"]);
}

#[test]
fn the_papers_files_give_one_alphabet() {
    let expected = ["Gantt_Project_1/New..._R_33/doClick"];
    assert_eq!(read("a.xml", PROFILE).unwrap(), expected);
    assert_eq!(
        read("a.xml.gz", gzipped(&format!("<Profiles>{PROFILE}{PROFILE}</Profiles>"))).unwrap(),
        [expected[0]; 2]
    );
    let map =
        b"7 <Window>Gantt Project_1</Window><Component>New..._R_33\n  </Component><Action>doClick</Action>\n";
    assert_eq!(read_with(&[("matrix.txt", b"7 0 0\n"), ("map.txt", map)], |_, _| {}).unwrap(), expected);
    let missing = read_with(&[("a.matrix", b"7\n7 8\n"), ("a.map", map)], |_, _| {});
    assert_eq!(missing.unwrap_err(), "a.matrix, line 2: `8` is not in the map a.map");
}

#[test]
fn a_suite_reads_back_in_every_format_and_replaces_the_one_before() {
    let folder = tempfile::tempdir().unwrap();
    let profiles = Profiles::from_names(
        ["main/File/menuitem:Open/click <b>&amp; main/key:ctrl+s", "a"].map(|one| one.split(' ')),
    );
    let suite = Usage::new(profiles.clone(), 5).generate(&Recipe::default()).unwrap();
    for format in [SuiteFormat::Xml, SuiteFormat::Matrix, SuiteFormat::Lines, SuiteFormat::Xml] {
        write_suite(&suite, format, folder.path()).unwrap();
        assert_eq!(sittings(&Import::of([folder.path()]).read().unwrap()), sittings(&profiles));
    }
    assert!(folder.path().join(".earlier/2/tests.map").exists());
}

#[test]
fn selectors_bind_or_drop_foreign_events() {
    let folder = tempfile::tempdir().unwrap();
    let [log, selectors] = ["log", "selectors"].map(|name| folder.path().join(name));
    std::fs::write(&log, "view search pay\nview\n").unwrap();
    std::fs::write(&selectors, "# shop\nview skip\nsearch type textbox[name=\"Find it\"] << red shoes\n")
        .unwrap();
    let profiles = Import { selectors: Some(selectors), ..Import::of([log]) }.read().unwrap();
    assert_eq!((sittings(&profiles), profiles.unbound()), (vec!["search pay".to_owned()], vec!["pay"]));
}

#[test]
fn a_chrome_recording_becomes_runnable_cues() {
    let recording = r##"{"title": "t", "steps": [{"type": "setViewport"}, {"type": "navigate", "url": "https://a.test/"},
        {"type": "click", "selectors": [["aria/Add \"one\"[role=\"button\"]"], ["#app > a"], "xpath///a[2]"]},
        {"type": "change", "value": "x", "selectors": [["my-form", "#name"]]},
        {"type": "keyDown", "key": "Shift"}, {"type": "keyDown", "key": "Tab"}, {"type": "keyUp", "key": "Shift"},
        {"type": "navigate", "url": "https://a.test/cart?a=1"}]}"##;
    let expected = r#"Add_"one"[role="button"]/click #name/type page/key:shift+tab /cart?a=1/visit"#;
    assert_eq!(read("a.json", recording).unwrap(), [expected]);
}

#[test]
fn a_bad_file_is_refused_with_its_place() {
    let laughs =
        "<!DOCTYPE a [<!ENTITY x \"&x;&x;\">]>\n".to_owned() + PROFILE.replace("Gantt", "&x;").as_str();
    for (name, content, expected) in [
        (
            "a.xml",
            "<EFG>\n<Events/></EFG>".as_bytes(),
            "a.xml, line 1: a sequence is a <Testcase> or a <Profile>, not a <EFG>",
        ),
        ("a.xml", b"<Profile>\n<Step><Window/></Step></Profile>", "a.xml, line 2: <Step> lacks <Component>"),
        ("a.xml", laughs.as_bytes(), "a.xml, line 3: "),
        ("a.xml", b"<Profile/>", "a.xml: it holds no profiles"),
        ("a.txt", b"\n \n", "a.txt: it holds no profiles"),
        ("a.txt", b"a\n\xe9\n", "a.txt, line 2: it is not UTF-8"),
        ("a.txt.gz", &gzipped("a b c")[..15], "a.txt.gz: the compressed data is cut short"),
        (
            "a.csv",
            &TABLE.as_bytes()[..TABLE.len() - 12],
            "a.csv, line 4: the row has 2 fields, and the header 3",
        ),
        ("a.csv", b"session,time,event\n1,soon,a", "a.csv, line 2: cannot read the time \"soon\""),
        ("a.txt", b"session,when,event\n1,2,a", "a.txt, line 1: no column holds the time"),
        ("a.json", b"[1]", "a.json: it is no recording"),
    ] {
        let error = read(name, content).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
    assert!((0..PROFILE.len()).all(|length| read("a.xml", &PROFILE[..length]).is_err()));
}

#[test]
fn no_damage_to_a_file_makes_a_reader_panic() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut refused = 0;
    for (name, sound) in [("a.csv", TABLE), ("a.xml", PROFILE), ("a.txt", TABLE)].repeat(400) {
        let mut content = sound.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let (at, marks) = (rng.random_range(0..content.len()), b"<>/&\",\n:-9\xc3\xa9");
            content.splice(at..at + rng.random_range(0..2), [marks[rng.random_range(0..marks.len())]]);
        }
        refused += usize::from(read(name, content).is_err());
    }
    assert!(refused > 400, "{refused}");
}
