//! Tells a crash from an exit, by the exit code.

use crate::ui::Health;

const CRASHES: [(u32, &str); 18] = [
    (0x4000_0015, "STATUS_FATAL_APP_EXIT"),
    (0x8000_0003, "STATUS_BREAKPOINT"),
    (0xC000_0005, "STATUS_ACCESS_VIOLATION"),
    (0xC000_0006, "STATUS_IN_PAGE_ERROR"),
    (0xC000_0008, "STATUS_INVALID_HANDLE"),
    (0xC000_001D, "STATUS_ILLEGAL_INSTRUCTION"),
    (0xC000_008E, "STATUS_FLOAT_DIVIDE_BY_ZERO"),
    (0xC000_0094, "STATUS_INTEGER_DIVIDE_BY_ZERO"),
    (0xC000_0095, "STATUS_INTEGER_OVERFLOW"),
    (0xC000_0096, "STATUS_PRIVILEGED_INSTRUCTION"),
    (0xC000_00FD, "STATUS_STACK_OVERFLOW"),
    (0xC000_0135, "STATUS_DLL_NOT_FOUND"),
    (0xC000_0374, "STATUS_HEAP_CORRUPTION"),
    (0xC000_0409, "STATUS_STACK_BUFFER_OVERRUN"),
    (0xC000_0417, "STATUS_INVALID_CRUNTIME_PARAMETER"),
    (0xC000_041D, "STATUS_FATAL_USER_CALLBACK_EXCEPTION"),
    (0xE043_4352, "CLR_EXCEPTION"),
    (0xE06D_7363, "CPP_EXCEPTION"),
];

/// `None` for a status that a program may have chosen itself.
pub fn crash_name(code: u32) -> Option<String> {
    let name = CRASHES.iter().find(|(known, _)| *known == code).map(|(_, name)| (*name).to_owned());
    name.or_else(|| (code >> 28 == 0xC).then(|| format!("exception {code:#010X}")))
}

pub(super) fn health(code: u32) -> Health {
    match crash_name(code) {
        Some(signal) => Health::Killed { signal, stack: Vec::new() },
        None => Health::Exited(code.cast_signed()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_is_named_and_a_negative_status_is_none() {
        let said = [0xC000_0005, 0xC000_0602, u32::MAX].map(|code| health(code).crash().unwrap());
        assert_eq!(said, ["STATUS_ACCESS_VIOLATION", "exception 0xC0000602", "exit status -1"]);
    }
}
