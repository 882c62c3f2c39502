//! `crash` (critical): the application was killed by a signal or an exception, or ended with a status other than 0.

import "canned/stacks" as stacks;

oracle("crash", |screen| {
    if screen.running || screen.crash == () { return; }
    let detail = [screen.stderr, screen.stack.join("\n")].join("\n").trim();
    let thrown = stacks::thrown_on(screen);
    if !thrown.is_empty() && stacks::may_have_thrown(screen) {
        let last = thrown[-1];
        return fault(`${screen.crash} after ${last.message}`, "critical").detail(detail).identified_by(last.identity);
    }
    let identity = stacks::crash_identity(screen);
    let crash = fault(screen.crash, "critical").detail(detail).identified_by(`${screen.crash} ${identity}`);
    if identity == "" { crash.per_event() } else { crash }
});

must_flag("crash", #{ signal: "SIGSEGV" });
must_flag("crash", #{ signal: "STATUS_ACCESS_VIOLATION" });
must_flag("crash", #{ status: 3 });
must_pass("crash", #{ status: 0 });
must_pass("crash", #{ frozen: true });
