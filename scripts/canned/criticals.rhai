//! `critical` (medium): a toolkit's report of a broken precondition, from GLib or Qt. `sanitizer`
//! (critical): a report of AddressSanitizer and its kin. `allow(regex)` lets some criticals pass.

fn allow(expected) {
    oracle("critical", |screen| {
        // What is printed at the start comes on every run, and often of running headless.
        if screen.stderr == "" || screen.previous == () { return; }
        // Reading the screen causes these.
        let ours = #"\batk_|_accessible_|\bimpl_[gG]et|\bspi_|gtk_notebook_get_tab_label|gtk_at_spi|jaw_"#;
        let printed = screen.stderr;
        screen.stderr.captures(#"CRITICAL \*\*: (?:[\d:.]+: )?(.+)|(?m)^(ASSERT\b.+|QObject::connect: .+|QThread: Destroyed.+)"#)
            .map(|found| found[1] + found[2])
            .filter(|message| !message.matches(ours) && !message.matches(expected))
            // One broken object sets off a cascade of them.
            .extract(0, 1)
            .map(|message| fault(message).detail(printed))
    });
}

allow(#"^\z"#);

oracle("sanitizer", |screen| {
    let found = screen.stderr.capture(#"SUMMARY: (\w+Sanitizer: .+)|\S+: (runtime error: .+)"#);
    if found != () { fault(found[1] + found[2], "critical").detail(screen.stderr) }
});

must_flag("critical", ["window", #{ stderr: "(app:7): Gtk-CRITICAL **: 10:00:00.1: gtk_entry_set_text: assertion 'text != NULL' failed" }]);
must_pass("critical", #{ stderr: "(app:7): GLib-CRITICAL **: 10:00:00.1: printed at every start" });
must_pass("critical", ["window", #{ stderr: "** (app:7): CRITICAL **: 10:00:00.1: impl_get_NActions: assertion failed" }]);
must_flag("sanitizer", #{ stderr: "SUMMARY: AddressSanitizer: heap-use-after-free cart.c:9 in add" });
must_pass("sanitizer", #{ stderr: "built with AddressSanitizer" });
