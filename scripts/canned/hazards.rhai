//! The actions hook `hazards`: leaves alone whatever prints, sends, buys, erases or signs out, in English,
//! Spanish, German and French. For when the sandbox is opened; on Windows it is always on.
//! `avoid(regex)` gives other names.

import "canned/actions" as usual;

fn avoid(names) {
    let selector = `[name=/${names.replace("/", "\\/")}/i]`;
    actions("hazards", |screen, actions| actions.without(selector));
}

avoid(usual::hazardous_names());
