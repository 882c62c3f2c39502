// The classic Notepad, of Windows 10 and of Wine. That of Windows 11 comes from the Store, and cannot be driven.

app(#{ command: ["notepad", "~/notes.txt"] });

on_reset(|sandbox| {
    sandbox.copy("fixtures/notes.txt", "~/notes.txt");
    sandbox.reset_registry(`HKCU\Software\Microsoft\Notepad`, #{ fWrap: 1 });
});

// Wine shows no menus to other programs, so the dialogs are also opened by their keys.
actions(|screen, actions| {
    for keys in ["ctrl+n", "ctrl+o", "ctrl+s", "ctrl+f", "ctrl+h", "ctrl+g", "f3", "f5"] {
        actions.add(`key:${keys}`, ":main:front:not(:has(:blocked))", 0.5);
    }
});
