//! The actions hook `hazards`: leaves alone whatever prints, sends, buys, erases or signs out, in English,
//! Spanish, German and French. For when the sandbox is opened. `avoid(regex)` gives other names.

fn avoid(names) {
    let selector = `[name=/${names.replace("/", "\\/")}/i]`;
    actions("hazards", |screen, actions| actions.without(selector));
}

avoid([
    #"\b(?:print|send|e-?mail|upload|publish|buy|pay|purchase|erase|format (?:disk|drive)|uninstall|shut ?down|(?:log|sign) ?out|delete (?:all|account))\b"#,
    #"\b(?:imprimir|enviar|publicar|comprar|pagar|cerrar sesión)\b"#,
    #"\b(?:drucken|senden|veröffentlichen|kaufen|bezahlen|abmelden)\b"#,
    #"\b(?:imprimer|envoyer|publier|acheter|payer|déconnexion)\b"#,
].join("|"));
