//! `console-error` (low): a page has called `console.error`. `allow(regex)` lets some pass.

fn allow(expected) {
    oracle("console-error", |screen| {
        screen.incidents("console")
            .filter(|report| !report.message.matches(expected))
            .map(|report| fault(report.message.split("\n")[0], "low").detail(`${report.message}\n${report.stack}`))
    });
}

allow(#"^\z"#);

must_flag("console-error", #{ incidents: [#{ kind: "console", message: "Each child in a list should have a key" }] });
must_pass("console-error", #{ stdout: "error: none" });
