//! Lets a protocol's `on_start` act on a stage.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Error, GLANCE, Stage};
use crate::driver::Performed;
use crate::protocol::Hands;
use crate::ui::{Health, Observation, Plan, Scene, Selector};

/// A target that keeps moving is aimed at this often.
const ATTEMPTS: usize = 20;

struct Opening {
    stage: Stage,
    seen: Observation,
    /// A failure of Gallivant's own, which must not pass for one of the script's.
    failure: Option<Error>,
}

/// Runs `on_start`, and returns the stage ready for its sequence.
pub(super) fn perform(stage: Stage) -> Result<Stage, Error> {
    let protocol = stage.protocol.clone();
    let opening = Rc::new(RefCell::new(Opening { stage, seen: Observation::default(), failure: None }));
    let result = protocol.on_start(opening.clone());
    let Opening { mut stage, failure, .. } =
        Rc::into_inner(opening).expect("scripts hold it weakly").into_inner();
    failure.map_or(result.map_err(Error::from), Err)?;
    stage.begin();
    Ok(stage)
}

impl Opening {
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Stage) -> Result<T, Error>) -> Result<T, String> {
        work(&mut self.stage).map_err(|error| self.failure.insert(error).to_string())
    }
}

impl Hands for Opening {
    fn look(&mut self) -> Result<Observation, String> {
        self.seen = self.attempt(|stage| stage.observe(None))?.seen;
        self.stage.unjudged = self.seen.clone();
        match &self.seen.health {
            Health::Running => Ok(self.seen.clone()),
            trouble => Err(format!("the application {trouble}\n{}", self.seen.stderr.trim_end())),
        }
    }

    fn wait_for(&mut self, selector: &Selector, patience: Duration) -> Result<bool, String> {
        let since = Instant::now();
        loop {
            let screen = self.look()?.screen;
            let is_there = selector.find(&screen, None).into_iter().any(|id| screen[id].is_usable());
            if is_there || since.elapsed() >= patience {
                return Ok(is_there);
            }
            self.attempt(|stage| stage.wait(GLANCE))?;
        }
    }

    fn take(&mut self, plan: &Plan) -> Result<(), String> {
        for _ in 0..ATTEMPTS {
            let scene = Scene::new(self.seen.screen.clone(), &[]);
            let action = plan.action(&scene.screen).ok_or("the widget went away before it could be used")?;
            // The opening is the same for every sequence.
            let step = action.make_step(&scene, &mut ChaCha8Rng::seed_from_u64(0));
            let performed = self.attempt(|stage| stage.act_on(&scene, &step))?;
            self.look()?;
            if performed == Performed::Done {
                self.stage.opening.push(step);
                return Ok(());
            }
        }
        Err("the widget keeps moving".to_owned())
    }
}
