//! Resets and starts the application, ahead of time where that is safe.

use std::collections::VecDeque;
use std::thread::JoinHandle;

use super::secrets::Secrets;
use super::{Error, Setup, Stage, opening};
use crate::driver::{self, Cancel, Instance};
use crate::protocol::{Progress, Protocol};
use crate::sandbox::Sandbox;

pub struct Launcher {
    setup: Setup,
    cancel: Cancel,
    ahead: VecDeque<Start>,
    /// Threads that are ending instances.
    endings: Vec<JoinHandle<()>>,
}

/// An instance that is starting.
struct Start {
    /// With the variables that its reset has set.
    protocol: Protocol,
    secrets: Secrets,
    cancel: Cancel,
    thread: JoinHandle<Result<Box<dyn Instance>, driver::Error>>,
}

impl Launcher {
    pub fn new(setup: &Setup, cancel: &Cancel) -> Self {
        Self { setup: setup.clone(), cancel: cancel.clone(), ahead: VecDeque::new(), endings: Vec::new() }
    }

    pub fn can_overlap(&self, protocol: &Protocol) -> bool {
        self.setup.can_overlap(protocol)
    }

    /// A fresh instance, past `on_start`. Up to `spare` more are started meanwhile, for the next calls.
    pub fn open(&mut self, protocol: &Protocol, spare: usize) -> Result<Stage, Error> {
        if self.ahead.front().is_some_and(|start| start.protocol.version() != protocol.version()) {
            self.discard_spares();
        }
        let start = self.ahead.pop_front().map_or_else(|| self.start(protocol), Ok)?;
        let started = start.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let mut instance = started.map_err(|error| start.secrets.hide_in_error(error))?;
        instance.add_probes(&[&self.setup.probes[..], &protocol.probes()].concat());
        while self.ahead.len() < spare && self.can_overlap(protocol) {
            // If it cannot be started now, the error comes again when it is needed.
            let Ok(next) = self.start(protocol) else { break };
            self.ahead.push_back(next);
        }
        let secrets = start.secrets.clone();
        opening::perform(Stage::new(instance, start.protocol, start.secrets))
            .map_err(|error| secrets.hide_in_script_error(error))
    }

    /// Ends an instance.
    pub fn close(&mut self, stage: Stage, progress: Progress) -> Result<(), Error> {
        let Stage { instance, protocol, .. } = stage;
        if self.can_overlap(&protocol) {
            self.in_background(move || drop(instance));
            return Ok(());
        }
        drop(instance);
        Ok(protocol.after_sequence(progress)?)
    }

    fn start(&self, protocol: &Protocol) -> Result<Start, Error> {
        let (protocol, secrets) = (protocol.afresh()?, Secrets::of(protocol)?);
        let (policy, launch) = self.setup.resolve(&protocol, &secrets)?;
        let reset = || {
            protocol.before_sequence()?;
            Ok(protocol.reset(Sandbox::new(&policy)?)?)
        };
        let sandbox = reset().map_err(|error| secrets.hide_in_script_error(error))?;
        let (driver, cancel) = (self.setup.driver.clone(), self.cancel.child());
        let own_cancel = cancel.clone();
        Ok(Start {
            protocol,
            secrets,
            cancel,
            thread: std::thread::spawn(move || driver.start(sandbox, &launch, &own_cancel)),
        })
    }

    fn discard_spares(&mut self) {
        while let Some(Start { cancel, thread, .. }) = self.ahead.pop_front() {
            cancel.cancel();
            self.in_background(move || drop(thread.join()));
        }
    }

    fn in_background(&mut self, ending: impl FnOnce() + Send + 'static) {
        self.endings.retain(|thread| !thread.is_finished());
        self.endings.push(std::thread::spawn(ending));
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.discard_spares();
        self.endings.drain(..).for_each(|thread| drop(thread.join()));
    }
}
