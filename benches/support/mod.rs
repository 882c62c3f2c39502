//! What the benchmarks on live applications share.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use gallivant::campaign::{Limits, Settings, Setup};
use gallivant::driver::{Automatic, Cancel, Driver, Error, Instance, Launch, Performed, Picture};
use gallivant::report::Summary;
use gallivant::sandbox::{Policy, Sandbox};
use gallivant::strategy::StrategyName;
use gallivant::ui::{Gesture, Health, Observation, Screen};
use gallivant::workflow::Run;

/// A screen is stale if the tree is different this much later.
const LATER: Duration = Duration::from_millis(200);

pub struct Bench {
    pub seconds: u64,
    pub seed: u64,
    words: Vec<String>,
}

impl Bench {
    pub fn from_environment() -> Self {
        env_logger::init();
        let number =
            |name, otherwise| std::env::var(name).map_or(otherwise, |value| value.parse().expect("a number"));
        let words = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        Self { seconds: number("BENCH_SECONDS", 60), seed: number("BENCH_SEED", 1), words }
    }

    /// Whether the arguments name it, or none of its group.
    pub fn wants(&self, word: &str, group: &[&str]) -> bool {
        self.words.iter().any(|own| own == word) || !self.words.iter().any(|own| group.contains(&&**own))
    }

    /// Prints and returns the actions a second of a random walk.
    pub fn speed(&self, setup: Setup) -> f64 {
        let summary = self.explore(setup, self.seconds);
        let rate = summary.actions as f64 / summary.seconds;
        print!(
            "{rate:5.1} actions/s, {:2}% with effect; ",
            100 * summary.actions_with_effect / summary.actions
        );
        log::info!("milliseconds a step: {:?}", summary.step_milliseconds);
        rate
    }

    /// Prints and returns how many screens were stale, and of how many.
    pub fn staleness(&self, setup: Setup) -> (u64, u64) {
        let tally = Arc::new(Tally::default());
        self.explore(
            Setup { driver: Arc::new(Audited(tally.clone(), Automatic::default())), ..setup },
            2 * self.seconds,
        );
        let (stale, screens) = (tally.stale.load(Relaxed), tally.screens.load(Relaxed));
        print!("stale {stale} of {screens}");
        (stale, screens)
    }

    fn explore(&self, setup: Setup, seconds: u64) -> Summary {
        let out = tempfile::tempdir().expect("a temporary folder");
        let limits = Limits { time: Some(Duration::from_secs(seconds)), ..Limits::default() };
        // The desktop's monkey starts anew after as many, and those of the web never.
        let length = setup.url.is_none().then_some(100);
        let settings = Settings {
            seed: self.seed,
            strategy: StrategyName::Random,
            limits,
            length,
            ..Settings::default()
        };
        let run = Run {
            setup,
            settings,
            out: out.path().to_owned(),
            triage_time: Duration::ZERO,
            ..Run::default()
        };
        let summary = run.execute(&|_| {}).expect("the campaign begins").summary;
        assert_eq!(summary.problem, None);
        summary
    }
}

/// Runs a peer, and returns its actions a second.
pub fn peer_speed(peer: &mut Command) -> f64 {
    let output = peer.output().expect("the peer starts");
    let result: serde_json::Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("the peer failed: {}", String::from_utf8_lossy(&output.stderr)));
    result["actions"].as_f64().expect("a count") / result["seconds"].as_f64().expect("a time")
}

#[derive(Default)]
struct Tally {
    screens: AtomicU64,
    stale: AtomicU64,
}

/// The usual driver, but each screen after an action is read again later, from scratch.
struct Audited(Arc<Tally>, Automatic);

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

    fn widen(&self, policy: &mut Policy, launch: &Launch) {
        self.1.widen(policy, launch);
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
