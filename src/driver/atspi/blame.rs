//! Tells when it was reading the screen, and not the application, that went wrong.

use crate::ui::Health;

/// What shows in the stack of code that runs only because a tool like Gallivant is listening.
const BRIDGE_FRAMES: [&str; 7] = [
    "libatk-bridge",
    "libatk-wrapper",
    "libatspi",
    "AtSpiAdaptor",
    "QAccessible",
    "gtk_at_spi",
    "gtk_accessible_",
];
/// A bridge may also be far down the stack for no reason but that it runs a nested event loop.
const INNERMOST: usize = 16;

/// `stdout` holds the JVM's report of a crash, or its threads after a freeze.
pub(super) fn is_bridges_doing(health: &Health, stdout: &str) -> bool {
    let is_bridge = |frame: &str| BRIDGE_FRAMES.iter().any(|mark| frame.contains(mark));
    match health {
        Health::Frozen { .. } => is_swing_deadlock(stdout),
        Health::Killed { stack, .. } => {
            stack.iter().take(INNERMOST).any(|frame| is_bridge(frame))
                || stdout.lines().any(|line| line.starts_with("# C ") && is_bridge(line))
        }
        _ => false,
    }
}

/// Swing's bridge makes any thread that changes a widget wait for the event thread, which may be waiting for that one.
fn is_swing_deadlock(threads: &str) -> bool {
    let is_held_up = |thread: &str| {
        thread.contains("AtkUtil.invokeInSwing")
            && (thread.contains("emitSignal") || thread.contains("- locked"))
    };
    let is_busy_event_thread = |thread: &str| {
        thread.starts_with("\"AWT-EventQueue")
            && (thread.contains("RUNNABLE") || thread.contains("(sleeping)"))
    };
    threads.split("\n\n").any(is_held_up) && !threads.split("\n\n").any(is_busy_event_thread)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadlock_is_the_bridges_only_if_it_holds_up_a_thread_that_the_event_thread_may_wait_for() {
        let frozen = Health::Frozen { stack: Vec::new() };
        let reader = "\"Thread-0\"\n\tat org.GNOME.Accessibility.AtkUtil.invokeInSwing(AtkUtil.java:68)\n";
        let holder = "\n\"Worker\"\n\tat shop.Status.update(Status.java:9)\n\t- locked <0x1>\n";
        assert!(!is_bridges_doing(&frozen, &format!("{reader}{holder}")));
        assert!(is_bridges_doing(&frozen, &format!("{reader}\t- locked <0x1>\n")));
        let painter = format!("{reader}\tat org.GNOME.Accessibility.AtkWrapper.emitSignal(Native Method)\n");
        let beside = |state| format!("\"AWT-EventQueue-0\"\n   java.lang.Thread.State: {state}\n\n{painter}");
        assert!(is_bridges_doing(&frozen, &beside("WAITING (on object monitor)")));
        assert!(!is_bridges_doing(&frozen, &beside("RUNNABLE")));
    }

    #[test]
    fn a_crash_is_the_bridges_only_if_it_is_on_the_stack() {
        let killed = |frame: &str| Health::Killed { signal: "SIGSEGV".into(), stack: vec![frame.into()] };
        assert!(is_bridges_doing(&killed("0x1f00 (libatk-bridge-2.0.so.0)"), ""));
        assert!(!is_bridges_doing(&killed("save_file (editor)"), ""));
    }
}
