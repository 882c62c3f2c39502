//! Has the application's short timers fire at once, through the library in `hasten.c`.

use std::ffi::OsStr;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use crate::sandbox::{Error, Sandbox};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hasten.so"));
/// A timer further off than this is not part of the answer to an input. LibreOffice updates its toolbars after 300.
const LONGEST_JUMP: Duration = Duration::from_millis(350);
/// The answer follows the order in their file.
const ORDER_SIZE: usize = 24;

/// The default leaves time as it is.
#[derive(Default)]
pub(super) struct Hastener {
    order: Option<std::fs::File>,
    orders_given: i64,
}

impl Hastener {
    /// For all that starts in the sandbox from now on.
    pub fn install(sandbox: &mut Sandbox) -> Result<Self, Error> {
        let (library, order) =
            (sandbox.stow("hasten.so", LIBRARY)?, sandbox.stow("order", [0; ORDER_SIZE + 8])?);
        // AddressSanitizer would refuse to run behind any other library.
        let additions =
            [("LD_PRELOAD", library.as_os_str()), ("ASAN_OPTIONS", OsStr::new("verify_asan_link_order=0"))];
        for (name, more) in additions {
            let all: Vec<&OsStr> = sandbox.variable(name).into_iter().chain([more]).collect();
            sandbox.set_variable(name, all.join(OsStr::new(":")));
        }
        sandbox.set_variable("GALLIVANT_ORDER", &order);
        let order = fs_err::OpenOptions::new().read(true).write(true).open(sandbox.reach(&order))?;
        Ok(Self { order: Some(order.into_file()), orders_given: 0 })
    }

    /// Lets the clock jump by this much in all, from now on. If the order is lost, the timers only take their time.
    pub fn allow(&mut self, all_jumps: Duration) {
        let Some(file) = &self.order else { return };
        self.orders_given += 1;
        let order = [self.orders_given, LONGEST_JUMP.as_nanos() as i64, all_jumps.as_nanos() as i64];
        let _ = file.write_all_at(order.map(i64::to_ne_bytes).as_flattened(), 0);
    }

    /// How far the clock has jumped in all.
    pub fn skipped(&self) -> Duration {
        let mut answer = [0; 8];
        if let Some(file) = &self.order {
            let _ = file.read_exact_at(&mut answer, ORDER_SIZE as u64);
        }
        Duration::from_nanos(u64::from_ne_bytes(answer))
    }
}
