//! A driver of one's own, for an application that is only a value: a basket with three buttons.
//! Exploring, oracles, shrinking and reports come with it.
//!
//!     cargo run --example own_driver

use std::sync::Arc;
use std::time::Duration;

use gallivant::campaign::{Limits, Settings, Setup};
use gallivant::driver::{Cancel, Driver, Error, Instance, Launch, Performed, Picture};
use gallivant::sandbox::Sandbox;
use gallivant::ui::{Gesture, Health, Observation, Screen};
use gallivant::workflow::Run;

struct Baskets;

struct Basket {
    items: u32,
    health: Health,
    screen: Arc<Screen>,
    sandbox: Sandbox,
}

impl Driver for Baskets {
    /// A real driver would start `launch.command` in the sandbox, which the protocol's `on_reset` has filled.
    fn start(&self, sandbox: Sandbox, _: &Launch, _: &Cancel) -> Result<Box<dyn Instance>, Error> {
        Ok(Box::new(Basket { items: 1, health: Health::Running, screen: Arc::default(), sandbox }))
    }
}

impl Instance for Basket {
    fn observe(&mut self) -> Result<Observation, Error> {
        let outline = format!(
            r#"window "Basket" :front
                label "{} items"
                button "Add"
                button "Empty"
                button "Average price""#,
            self.items
        );
        self.screen = Arc::new(Screen::from_outline(&outline).expect("the outline is valid"));
        Ok(Observation { screen: self.screen.clone(), health: self.health.clone(), ..Observation::default() })
    }

    /// A real driver would send `gesture.inputs`.
    fn perform(&mut self, gesture: &Gesture) -> Result<Performed, Error> {
        match &*self.screen[gesture.target].name {
            "Add" => self.items += 1,
            "Empty" => self.items = 0,
            "Average price" if self.items == 0 => self.health = Health::Exited(101),
            _ => {}
        }
        Ok(Performed::Done)
    }

    fn wait(&mut self, time: Duration) -> Result<(), Error> {
        std::thread::sleep(time);
        Ok(())
    }

    fn picture(&mut self) -> Result<Option<Picture>, Error> {
        Ok(None)
    }

    fn sandbox(&mut self) -> &mut Sandbox {
        &mut self.sandbox
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = tempfile::tempdir()?;
    let run = Run {
        setup: Setup { driver: Arc::new(Baskets), command: vec!["basket".into()], ..Setup::default() },
        settings: Settings {
            limits: Limits { actions: Some(100), ..Limits::default() },
            linger: Duration::ZERO,
            ..Settings::default()
        },
        out: out.path().into(),
        ..Run::default()
    };
    let findings = run.execute(&|_| {})?.summary.findings;
    let found: Vec<_> = findings.iter().map(|found| (&*found.message, found.steps)).collect();
    println!("{found:?}");
    assert_eq!(found, [("exit status 101", 2)]);
    Ok(())
}
