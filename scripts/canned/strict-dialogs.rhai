//! `any-error-dialog` (low): any dialog that speaks of an error or a failure, in English, Spanish,
//! German or French. For applications that should never have to. `allow(regex)` lets some pass.

fn allow(expected) {
    oracle("any-error-dialog", |screen| {
        let words = #"(?i)\b(?:error|failed|failure|fallo|falló|fehler|fehlgeschlagen|erreur|échec|échoué)\b"#;
        let shown = screen.grep("dialog:not(:has(tablist, tree, table, combobox)) label", words);
        shown.filter(|label| !label.text.matches(expected)).extract(0, 1).map(|label| fault(label.text, label, "low"))
    });
}

allow(#"^\z"#);

must_flag("any-error-dialog", `dialog
    label "Speichern fehlgeschlagen"`);
must_pass("any-error-dialog", `dialog
    label "Errors: 0"
    button "Report Error"`);
