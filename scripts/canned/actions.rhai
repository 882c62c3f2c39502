//! The actions hook `default`: what a person could do with each kind of widget.

actions("default", |screen, actions| if screen.url == "" { on_desktop(screen, actions) } else { on_page(screen, actions) });

// There no sandbox keeps an application from the network or the printer.
if platform() == "windows" {
    let hazards = `[name=/${hazardous_names()}/i]`;
    actions("hazards", |screen, actions| actions.without(hazards));
    // The sandbox denies it the clipboard, and a sound program may well throw on that.
    actions("clipboard", |screen, actions| {
        for keys in ["ctrl+x", "ctrl+c", "ctrl+v"] { actions.without(":focus", `key:${keys}`); }
        actions.without(`:is(menuitem, button)[name=/^(cut|copy|paste)\b/i]`)
    });
}

/// A regular expression for whatever prints, sends, buys, erases or signs out.
fn hazardous_names() {
    [
        #"\b(?:print|send|e-?mail|upload|publish|buy|pay|purchase|erase|format (?:disk|drive)|uninstall|shut ?down|(?:log|sign) ?out|delete (?:all|account))\b"#,
        #"\b(?:imprimir|enviar|publicar|comprar|pagar|cerrar sesión)\b"#,
        #"\b(?:drucken|senden|veröffentlichen|kaufen|bezahlen|abmelden)\b"#,
        #"\b(?:imprimer|envoyer|publier|acheter|payer|déconnexion)\b"#,
    ].join("|")
}

// A page tells what it listens for, so nothing else is tried.
fn on_page(screen, actions) {
    actions
        .add("click", ":control:not(:passive, :external, textbox, spinbutton, slider), :is(columnheader, rowheader, img, heading):not(:passive)")
        .add("click", "textbox, spinbutton", 0.15)
        .add("type", ":editable", 1.2)
        .add("key:enter", ":editable:focus:not(:multiline, form:has(:external) *)", 0.7)
        .add_form(":submit:not(:external), dialog:has(:editable) button:not(form *, [name=/cancel|close|×/i])", 2)
        .add("slide", "slider")
        .add("hover", ":hoverable", 0.6)
        .add("double-click", ":double-clickable", 0.8)
        .add("right-click", ":right-clickable", 0.8)
        .add("drag", "canvas", 0.5)
        .add_drag(":draggable", ":droppable, :draggable", 0.8)
        .add("key:escape", ":front:not(:page), :page:front:has(:blocked)", 0.5)
        .add("scroll-down", ":page", 0.15)
        .add("back", ":page", 0.5)
        .add("forward", ":page", 0.05)
        .add("reload", ":page", 0.08)
        .add("visit", ":page", 0.08);
    if has_saved_session() { actions.without(`[name=/\b(log|sign) ?(out|off)\b|abmelden|déconnexion|cerrar sesión/i]`); }
}

fn on_desktop(screen, actions) {
    actions
        .add("click", "button, checkbox, radio, switch, link, tab, combobox, option")
        .add("click", "menuitem, menuitemcheckbox, menuitemradio")
        .add("click", "cell, listitem, treeitem, row:empty")
        .add("click", "columnheader, canvas, document", 0.5)
        .add("double-click", "cell, listitem, treeitem, canvas, document", 0.4)
        .add("right-click", "cell, listitem, treeitem, canvas, document, textbox:multiline", 0.3)
        .add("expand", "cell:expandable:not(:expanded), treeitem:expandable:not(:expanded)", 0.5)
        .add("type", "textbox:editable, spinbutton:not(:has(:editable)), document:editable, canvas:focus", 1.5)
        .add("key:enter", "textbox:editable:focus, spinbutton:focus", 0.7)
        .add_form("dialog:has(:editable) button[name=/^(ok|add|apply|save|create|next|finish)\\b/i]", 1)
        .add("key:up", "spinbutton, slider", 0.2)
        .add("key:down", "spinbutton, slider", 0.2)
        .add("slide", "slider")
        .add("drag", "canvas, document", 0.3)
        .add_drag("cell, listitem, treeitem", "cell, listitem, treeitem", 0.15)
        .add("scroll-down", "scrollarea:has(> scrollbar), :is(table, tree, list):has(cell, listitem, treeitem)", 0.25)
        .add("scroll-up", "scrollarea:has(> scrollbar), :is(table, tree, list):has(cell, listitem, treeitem)", 0.1)
        .add("scroll-down", "scrollbar:not(scrollarea > *)", 0.25)
        .add("key:escape", ":front:not(:main), :front:has(:blocked)", 0.5)
        // An open menu holds the pointer and the keyboard, so nobody could close its window.
        .add("close", ":front:not(:main, :has(:blocked))", 0.3)
        .add("close", ":front:main:not(:has(:blocked))", 0.03);

    // Windows that are left behind pile up, and each must be read.
    if screen.find(":root").len() < 5 { actions.add("raise", ":root:not(:front)", 0.3); }

    // The dialogs for files, fonts, colours and printing are endless, and are the toolkit's, not the application's.
    if screen.has("dialog:front") {
        let of_qt_or_swing = `combobox:is([name^="Look in" i], [name^="Writing System"]), group[name="Printer"], [name="bottom margin"], [name*="Screen Color"]`;
        let stock = `dialog:is(:has(${of_qt_or_swing}, [name="Custom color"]), :has([name="Search"]):has(slider):has([name="Select"]))`;
        actions.weigh(`${stock} :not([name^="File name" i], button[name=/^(ok|open|save|choose|select|print|cancel)$/i])`, 0.15);
    }
    actions.weigh(`[name="File Chooser Widget"] :not(textbox)`, 0.15);
    actions.weigh(`dialog:has([id="1136"], #FileTypeControlHost) :not(textbox, [id="1"], [id="2"])`, 0.15);

    // Editing keys work on what has the keyboard, so dropping a widget's actions drops these too.
    if screen.has(":focus:usable:is(:editable, canvas, document)") {
        for keys in ["ctrl+z", "ctrl+y", "ctrl+x", "ctrl+c", "ctrl+v", "ctrl+a", "tab", "backspace"] {
            actions.add(`key:${keys}`, ":focus:is(:editable, canvas, document)", 0.06);
        }
    }
}
