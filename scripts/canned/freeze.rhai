//! `freeze` (high): the application left a question unanswered for `freeze_timeout`, 8 seconds by default.

oracle("freeze", |screen| {
    if screen.frozen {
        let java = screen.stdout.capture(#"(?m)^"AWT-EventQueue.*(?:\n.+)+"#);
        // Gallivant aborts a frozen application to get its stack.
        let printed = screen.stderr.replace("Fatal Python error: Aborted", "");
        let detail = [printed, if java == () { "" } else { java[0] }, screen.stack.join("\n")].join("\n").trim();
        fault("the application stopped answering", "high").detail(detail).per_event()
    }
});

must_flag("freeze", #{ frozen: true });
must_pass("freeze", #{ screen: "window", response: 2 });
