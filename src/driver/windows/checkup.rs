//! Finds out what works on this machine, by trying it.

use std::time::Duration;

use super::Desktop;
use super::seat;
use crate::driver::{Cancel, Driver, Lack, Launch, Requirement, TreeSource};
use crate::sandbox::{Policy, Sandbox};
use crate::ui::{Gesture, Health, Role, Scene, Verb};

/// Every Windows has it. It shows one small dialog, which its button closes.
const PROGRAM: &str = "winver";

pub fn requirements() -> Vec<Requirement> {
    let requirement = |what, only_for, result: Result<(), String>| Requirement {
        what,
        only_for,
        lack: result.err().map(Lack::Reason),
    };
    let driven = |source| drive(source).map_err(|why| why.to_string());
    vec![
        requirement("an unlocked desktop", None, seat::take().map(drop).map_err(|why| why.to_string())),
        requirement(
            "driving a window through UI Automation",
            Some("modern programs"),
            driven(TreeSource::Uia),
        ),
        requirement("driving a window through its Win32 controls", None, driven(TreeSource::Win32)),
    ]
}

fn drive(source: TreeSource) -> Result<(), Box<dyn std::error::Error>> {
    // Where there is no isolation, `doctor` says so by itself.
    let sandbox = Sandbox::new(&Policy { isolated: Sandbox::try_out().is_ok(), ..Policy::default() })?;
    let (command, start_timeout) = (vec![PROGRAM.to_owned()], Duration::from_secs(15));
    let launch = Launch { command, start_timeout, tree: Some(source), ..Launch::default() };
    let mut instance = Desktop::default().start(sandbox, &launch, &Cancel::default())?;
    let scene = Scene::new(instance.observe()?.screen, &[]);
    instance.picture()?.ok_or("no picture of it can be taken")?;
    let screen = &scene.screen;
    let buttons = screen.ids().filter(|&id| screen[id].role == Role::Button);
    // OK has this id in every language.
    let button = buttons.max_by_key(|&id| screen[id].id == "1").ok_or("its button is not seen")?;
    instance.perform(&Gesture::compose(&scene.step(button, Verb::Click), "", &scene)?)?;
    match instance.observe()?.health {
        Health::Exited(_) => Ok(()),
        other => Err(format!("after a click on its button, it {other}").into()),
    }
}
