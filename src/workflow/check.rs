//! Checks a protocol without starting anything.

use std::path::Path;

use super::{Error, with_room_for_scripts};
use crate::protocol::Host;

#[derive(Clone, Debug)]
pub struct Checked {
    pub oracles: Vec<String>,
    /// How many examples passed.
    pub examples: usize,
}

/// Compiles and lints a protocol, and runs the examples of its oracles.
pub fn check(protocol: &Path) -> Result<Checked, Error> {
    with_room_for_scripts(|| {
        let protocol = Host::default().load(Some(protocol))?;
        let examples = protocol.check_examples()?;
        Ok(Checked { oracles: protocol.oracle_names().into_iter().map(str::to_owned).collect(), examples })
    })
}
