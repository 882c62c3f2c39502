//! Gallivant beside a tuned pyatspi monkey, on real applications: actions a second, and stale screens.
//!
//! `cargo bench --bench desktop -- [speed|stale] [APPLICATION...]`; `BENCH_SECONDS` and `BENCH_SEED` change the runs.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use gallivant::campaign::{Limits, Settings, Setup};
use gallivant::driver::{Cancel, Driver, Error, Instance, Launch, Performed, Picture, atspi};
use gallivant::report::Summary;
use gallivant::sandbox::Sandbox;
use gallivant::strategy::StrategyName;
use gallivant::ui::{Gesture, Health, Observation, Screen};
use gallivant::workflow::Run;

/// The monkey cannot see GTK 4, so GNOME Calculator has no ratio.
const APPLICATIONS: [(&[&str], bool); 6] = [
    (&["mousepad"], true),
    (&["homebank"], true),
    (&["featherpad"], true),
    (&["soffice", "--writer"], true),
    (&["jedit"], true),
    (&["gnome-calculator"], false),
];
/// A screen is stale if the tree is different this much later.
const LATER: Duration = Duration::from_millis(200);

fn main() {
    env_logger::init();
    let number =
        |name, otherwise| std::env::var(name).map_or(otherwise, |value| value.parse().expect("a number"));
    let (seconds, seed) = (number("BENCH_SECONDS", 60), number("BENCH_SEED", 1));
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |word: &str, group: &[&str]| {
        words.iter().any(|own| own == word) || !words.iter().any(|own| group.contains(&&**own))
    };
    let (programs, parts) = (APPLICATIONS.map(|(command, _)| command[0]), ["speed", "stale"]);
    let (mut ratios, mut stale_in_all) = (Vec::new(), (0, 0));
    for (command, monkey_sees_it) in
        APPLICATIONS.into_iter().filter(|(command, _)| wants(command[0], &programs))
    {
        print!("{:18}", command[0]);
        if wants("speed", &parts) {
            let summary = explore(command, seconds, seed, Arc::new(atspi::Desktop::default()));
            let rate = summary.actions as f64 / summary.seconds;
            print!(
                "{rate:5.1} actions/s, {:2}% with effect; ",
                100 * summary.actions_with_effect / summary.actions
            );
            if monkey_sees_it {
                let peer = monkey(command, seconds, seed);
                ratios.push(rate / peer);
                print!("monkey {peer:4.1}, ratio {:4.2}; ", rate / peer);
            }
        }
        if wants("stale", &parts) {
            let tally = Arc::new(Tally::default());
            explore(command, 2 * seconds, seed, Arc::new(Audited(tally.clone(), atspi::Desktop::default())));
            let (stale, screens) = (tally.stale.load(Relaxed), tally.screens.load(Relaxed));
            stale_in_all = (stale_in_all.0 + stale, stale_in_all.1 + screens);
            print!("stale {stale} of {screens}");
        }
        println!();
    }
    if !ratios.is_empty() {
        println!(
            "geometric mean of the ratios: {:.2}",
            ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
        );
    }
    if let (stale, screens @ 1..) = stale_in_all {
        println!("stale in all: {stale} of {screens}, {:.2}%", 100.0 * stale as f64 / screens as f64);
    }
}

fn explore(command: &[&str], seconds: u64, seed: u64, driver: Arc<dyn Driver>) -> Summary {
    let out = tempfile::tempdir().expect("a temporary folder");
    let limits = Limits { time: Some(Duration::from_secs(seconds)), ..Limits::default() };
    let run = Run {
        setup: Setup {
            driver,
            command: command.iter().map(|&word| word.to_owned()).collect(),
            ..Setup::default()
        },
        settings: Settings {
            seed,
            strategy: StrategyName::Random,
            limits,
            length: Some(100),
            ..Settings::default()
        },
        out: out.path().to_owned(),
        triage_time: Duration::ZERO,
        ..Run::default()
    };
    let summary = run.execute(&|_| {}).expect("the campaign begins").summary;
    assert_eq!(summary.problem, None);
    summary
}

/// The monkey's actions a second.
fn monkey(command: &[&str], seconds: u64, seed: u64) -> f64 {
    let peers = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers");
    let mut monkey = Command::new(peers.join("private-desktop.sh"));
    monkey
        .arg(peers.join("pyatspi_monkey.py"))
        .args([seconds.to_string(), seed.to_string()])
        .arg("--")
        .args(command);
    let output = monkey.output().expect("the monkey starts");
    let result: serde_json::Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("the monkey failed: {}", String::from_utf8_lossy(&output.stderr)));
    result["actions"].as_f64().expect("a count") / result["seconds"].as_f64().expect("a time")
}

#[derive(Default)]
struct Tally {
    screens: AtomicU64,
    stale: AtomicU64,
}

/// The desktop driver, but each screen after an action is read again later, from scratch.
struct Audited(Arc<Tally>, atspi::Desktop);

struct AuditedInstance {
    inner: Box<dyn Instance>,
    tally: Arc<Tally>,
    has_acted: bool,
}

impl Driver for Audited {
    fn start(&self, sandbox: Sandbox, launch: &Launch, cancel: &Cancel) -> Result<Box<dyn Instance>, Error> {
        let inner = self.1.start(sandbox, launch, cancel)?;
        Ok(Box::new(AuditedInstance { inner, tally: self.0.clone(), has_acted: false }))
    }
}

impl Instance for AuditedInstance {
    fn observe(&mut self) -> Result<Observation, Error> {
        let first = self.inner.observe()?;
        if !std::mem::take(&mut self.has_acted) || first.health != Health::Running {
            return Ok(first);
        }
        self.inner.wait(LATER)?;
        self.inner.forget();
        let later = self.inner.observe()?;
        self.tally.screens.fetch_add(1, Relaxed);
        if later.screen != first.screen {
            self.tally.stale.fetch_add(1, Relaxed);
            log::info!("stale: {}", first_difference(&first.screen, &later.screen));
        }
        Ok(later)
    }

    fn perform(&mut self, gesture: &Gesture) -> Result<Performed, Error> {
        self.inner.perform(gesture).inspect(|performed| self.has_acted = *performed == Performed::Done)
    }

    fn wait(&mut self, time: Duration) -> Result<(), Error> {
        self.inner.wait(time)
    }

    fn picture(&mut self) -> Result<Option<Picture>, Error> {
        self.inner.picture()
    }

    fn sandbox(&mut self) -> &mut Sandbox {
        self.inner.sandbox()
    }

    fn set_freeze_timeout(&mut self, timeout: Duration) {
        self.inner.set_freeze_timeout(timeout);
    }
}

fn first_difference(one: &Screen, other: &Screen) -> String {
    let at = one.widgets.iter().zip(&other.widgets).take_while(|(one, other)| one == other).count();
    let counts = (one.widgets.len(), other.widgets.len());
    format!("{counts:?} widgets\n  {:?}\n  {:?}", one.widgets.get(at), other.widgets.get(at))
}
