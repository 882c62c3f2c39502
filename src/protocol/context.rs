//! The state that the functions of the script API share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use regex::Regex;
use rhai::{EvalAltResult, FnPtr, NativeCallContext, Position};

use super::hooks::{Hook, Hooks};
use super::program::Program;
use crate::sandbox::Sandbox;
use crate::ui::Selector;

/// How long one call of a hook may compute. Waiting for a command or the application is extra.
const ALLOWANCE: Duration = Duration::from_secs(3);
/// A script that builds selectors from what is on screen must not fill the memory with them.
const MOST_CACHED: usize = 10_000;

pub(super) type Fallible<T> = Result<T, Box<EvalAltResult>>;

#[derive(Default)]
pub(super) struct Context {
    selectors: RefCell<HashMap<String, Arc<Selector>>>,
    regexes: RefCell<HashMap<String, Arc<Regex>>>,
    pub memory: RefCell<HashMap<String, serde_json::Value>>,
    /// Set while the top level runs.
    pub loading: RefCell<Option<Loading>>,
    /// The hooks of the protocol that is being called.
    pub running: RefCell<Rc<Hooks>>,
    /// Keeps what hooks have started on the user's machine.
    pub machine: OnceCell<RefCell<Sandbox>>,
    pub usage: OnceCell<Arc<crate::model::Usage>>,
    deadline: Cell<Option<Instant>>,
    /// Stays set, so that `try` cannot get a script more time.
    is_overdue: Cell<bool>,
}

pub(super) struct Loading {
    pub program: Rc<Program>,
    pub hooks: Hooks,
    /// The file whose top level is running.
    pub file: usize,
    pub modules: HashMap<usize, Rc<rhai::Module>>,
}

impl Loading {
    /// `parameters` is what the closure will be called with.
    pub fn hook(&self, closure: FnPtr, parameters: &[&str], position: Position) -> Fallible<Hook> {
        let file = self.program.file_defining(closure.fn_name(), self.file).unwrap_or(self.file);
        let mut definitions =
            self.program.files[file].ast.iter_functions().filter(|defined| defined.name == closure.fn_name());
        if !definitions.any(|defined| defined.params.len() == closure.curry().len() + parameters.len()) {
            return Err(format!("this needs a closure of the form `|{}| ...`", parameters.join(", ")).into());
        }
        Ok(Hook { closure, file, position })
    }
}

impl Context {
    pub fn of(call: &NativeCallContext) -> Rc<Self> {
        call.engine().default_tag().clone_cast()
    }

    pub fn selector(&self, source: &str) -> Fallible<Arc<Selector>> {
        cached(&self.selectors, source, || source.parse::<Selector>().map_err(|error| error.to_string()))
    }

    pub fn has_matched(&self, source: &str) -> bool {
        self.selectors.borrow().get(source).is_some_and(|selector| selector.has_matched())
    }

    pub fn regex(&self, source: &str) -> Fallible<Arc<Regex>> {
        cached(&self.regexes, source, || compile_regex(source))
    }

    pub fn begin_call(&self, hooks: &Rc<Hooks>) {
        self.running.replace(hooks.clone());
        self.is_overdue.set(false);
        self.deadline.set(Some(Instant::now() + ALLOWANCE));
    }

    pub fn end_call<T>(&self, result: Fallible<T>) -> Fallible<T> {
        match self.objection(false) {
            Some(why) if result.is_ok() => {
                Err(EvalAltResult::ErrorTerminated(why.into(), Position::NONE).into())
            }
            _ => result,
        }
    }

    /// Why the running script must stop, if it must.
    pub fn objection(&self, look_at_clock: bool) -> Option<String> {
        if look_at_clock && self.deadline.get().is_some_and(|deadline| Instant::now() > deadline) {
            self.is_overdue.set(true);
        }
        self.is_overdue
            .get()
            .then(|| format!("stopped after {} seconds; is there an endless loop?", ALLOWANCE.as_secs()))
    }

    /// Does something that takes time of its own, which does not count against the script.
    pub fn off_the_clock<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, deadline) = (Instant::now(), self.deadline.get());
        let result = work();
        self.deadline.set(deadline.map(|deadline| deadline + started.elapsed()));
        result
    }
}

pub(super) fn compile_regex(source: &str) -> Result<Regex, String> {
    Regex::new(source).map_err(|error| {
        let whole = error.to_string();
        format!("bad regular expression: {}", whole.rsplit("error: ").next().unwrap_or(&whole))
    })
}

fn cached<T>(
    cache: &RefCell<HashMap<String, Arc<T>>>,
    source: &str,
    make: impl FnOnce() -> Result<T, String>,
) -> Fallible<Arc<T>> {
    let mut cache = cache.borrow_mut();
    if let Some(known) = cache.get(source) {
        return Ok(known.clone());
    }
    let made = Arc::new(make()?);
    if cache.len() < MOST_CACHED {
        cache.insert(source.to_owned(), made.clone());
    }
    Ok(made)
}
