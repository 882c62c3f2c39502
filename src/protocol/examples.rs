//! Runs the examples that come with oracles.

use super::hooks::Example;
use super::{Diagnostic, Diagnostics, Protocol, Referee};
use crate::ui::{Text, did_you_mean};

pub(super) fn check(protocol: &Protocol) -> Result<usize, Diagnostics> {
    let examples = &protocol.hooks.examples;
    let mut errors: Vec<Diagnostic> =
        examples.iter().filter_map(|example| run(protocol, example).err()).collect();
    let tried = |name: &String| examples.iter().any(|example| example.oracle == *name);
    errors.extend(
        protocol.broken_oracles().into_iter().filter(|(name, _)| tried(name)).map(|(_, error)| error),
    );
    Diagnostics::unless_empty(errors).map(|()| examples.len())
}

fn run(protocol: &Protocol, example: &Example) -> Result<(), Diagnostic> {
    let name = &example.oracle;
    let fail = |why| Err(protocol.program.files[example.file].at(example.position, why));
    if !protocol.oracle_names().contains(&name.as_str()) {
        return fail(format!("there is no oracle `{name}`{}", did_you_mean(name, protocol.oracle_names())));
    }
    // The protocol may have changed a library oracle's limits, and with them what it flags.
    let is_adjusted = protocol.hooks.adjusted.contains(name);
    if is_adjusted && protocol.program.files[example.file].origin == super::program::Origin::BuiltIn {
        return Ok(());
    }
    let (moments, typed) = match super::api::read_example(&example.example) {
        Ok(read) => read,
        Err(why) => return fail(why),
    };
    let typed: Vec<Text> = typed.iter().map(Text::literal).collect();
    let mut referee = Referee::new(protocol.afresh()?, &typed);
    let mut faults = moments.into_iter().flat_map(|moment| referee.judge(moment));
    match (faults.find(|fault| fault.kind == *name), example.is_faulty) {
        (None, true) => fail(format!("`{name}` must flag this example, but passes it")),
        (Some(fault), false) => fail(format!("`{name}` must pass this example, but says: {}", fault.message)),
        _ => Ok(()),
    }
}
