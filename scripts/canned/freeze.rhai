//! `freeze` (high): the application left a question unanswered for `freeze_timeout`, 8 seconds by default.

oracle("freeze", |screen| {
    if screen.frozen {
        fault("the application stopped answering", "high").detail(screen.stderr).per_event()
    }
});

must_flag("freeze", #{ frozen: true });
must_pass("freeze", #{ screen: "window", response: 2 });
