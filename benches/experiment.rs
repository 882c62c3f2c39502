//! The experiment of Brooks and Memon, on the demo application and its twelve seeded faults, with scripted users.

use std::sync::Arc;
use std::time::Duration;

use gallivant::campaign::{Limits, Settings, Setup, Suite};
use gallivant::formats::{Import, SuiteFormat, write_suite};
use gallivant::model::{Method, Profiles, Recipe, Usage};
use gallivant::strategy::StrategyName;
use gallivant::workflow::Run;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const SITTINGS: usize = 40;
/// What the users come to do, and how often. None of it sets off a fault by itself.
const TASKS: [(&str, u32); 11] = [
    ("add name amount confirm-add", 8),
    ("add name confirm-add", 3),
    ("add name cancel", 1),
    ("search clear", 4),
    ("row remove", 3),
    ("row", 2),
    ("tools statistics ok", 4),
    ("tools settings hide apply", 1),
    ("tools settings cancel", 1),
    ("file export confirm-export ok", 2),
    ("tools stocktake next finish", 1),
];
const SELECTORS: &str = r#"
add click button[name^=Add]
name type textbox[name^=Name] << Oats
amount type textbox[name^=Amount] << 3
confirm-add click dialog button[name=Add]
cancel click button[name=Cancel]
search type textbox[name^=Search] << l
clear type textbox[name^=Search] <<
row click cell
remove click button[name=Remove]
tools click menuitem[name=Tools]
statistics click menuitem[name=Statistics]
ok click button[name=OK]
settings click menuitem[name^=Settings]
hide click checkbox[name^=Hide]
apply click button[name=Apply]
file click menuitem[name=File]
export click menuitem[name^=Export]
confirm-export click button[name=Export]
stocktake click menuitem[name^=Stocktake]
next click button[name=Next]
finish click button[name=Finish]
"#;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (folder, mut rng) = (folder.path(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let mut sitting = |_| {
        let tasks = (0..rng.random_range(1..6))
            .map(|_| TASKS.choose_weighted(&mut rng, |task| task.1).expect("there are tasks").0);
        tasks.collect::<Vec<_>>().join(" ") + "\n"
    };
    std::fs::write(folder.join("log.txt"), (0..SITTINGS).map(&mut sitting).collect::<String>())
        .expect("room on the disk");
    std::fs::write(folder.join("selectors.txt"), SELECTORS).expect("room on the disk");
    let import =
        Import { selectors: Some(folder.join("selectors.txt")), ..Import::of([folder.join("log.txt")]) };
    let profiles = import.read().expect("the log is sound");
    let generated = |method, history| {
        let suite = Usage::new(profiles.clone(), history)
            .generate(&Recipe { method, ..Recipe::default() })
            .expect("a suite");
        write_suite(&suite, SuiteFormat::Xml, &folder.join("tests"))
            .and_then(|()| Import::of([folder.join("tests")]).read())
            .expect("it reads back")
    };
    let run = |name: &str, settings: Settings| {
        let setup = Setup {
            command: vec![concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pantry.py").to_owned()],
            ..Setup::default()
        };
        let settings =
            Settings { jobs: 2.try_into().expect("it is not 0"), linger: Duration::ZERO, ..settings };
        let run =
            Run { setup, settings, out: folder.join("out"), triage_time: Duration::ZERO, ..Run::default() };
        let summary = run.execute(&|_| {}).expect("the campaign begins").summary;
        let feasible =
            summary.suite.map(|suite| format!("{} of {}", suite.feasible, suite.tests)).unwrap_or_default();
        println!(
            "| {name} | {} | {} | {feasible} | {} |",
            summary.sequences,
            summary.actions,
            summary.findings.len()
        );
    };
    let of = |tests: Profiles, varies_text| Settings {
        suite: Some(Suite { tests: Arc::new(tests), varies_text }),
        ..Settings::default()
    };

    println!("| suite | runs | steps | feasible | faults |");
    run("the raw profiles", of(profiles.clone(), false));
    (1..=5).for_each(|history| {
        run(&format!("`paper`, H={history}"), of(generated(Method::Paper, history), false))
    });
    run("`coverage`", of(generated(Method::Coverage, 5), false));
    run("`paper`, H=5, with the eight classes", of(generated(Method::Paper, 5), true));
    run("`coverage`, with the eight classes", of(generated(Method::Coverage, 5), true));
    let limits = Limits { actions: Some(profiles.steps() as u64), ..Limits::default() };
    let usage = Some(Arc::new(Usage::new(profiles.clone(), 5)));
    for strategy in [StrategyName::Random, StrategyName::Usage, StrategyName::Explore] {
        run(
            &format!("`--strategy {strategy}`"),
            Settings { strategy, usage: usage.clone(), seed: 1, limits, ..Settings::default() },
        );
    }
}
