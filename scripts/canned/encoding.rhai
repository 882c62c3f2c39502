//! `garbled-text` (medium): text that went through the wrong encoding, such as `Ã©` or `�`.
//! `watch(selector)` says where to look.

fn watch(where) {
    oracle("garbled-text", |screen| {
        // How each value is garbled depends on the value, so only the place tells faults apart.
        screen.grep(where, #"\x{FFFD}|[ÃÂ][\x{80}-\x{BF}]|â€|[æðÐ][\x{80}-\x{BF}Ÿ]"#)
            .map(|shown| fault("garbled text", shown).detail(shown.text))
    });
}

watch(":is(label, cell, listitem, button, menuitem, textbox:not(:multiline)):visible");

must_flag("garbled-text", `label "ZoÃ«"`);
must_pass("garbled-text", `label "Zoë, SÃO PAULO, 漢字"`);
