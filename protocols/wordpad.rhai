// WordPad, in the classic form with toolbars that Wine brings along.

import "canned/placeholders";

app(#{ command: ["write", "~/notes.txt"], tree: "win32" });

on_reset(|sandbox| {
    sandbox.copy("fixtures/notes.txt", "~/notes.txt");
    sandbox.reset_registry(`HKCU\Software\Microsoft\Windows\CurrentVersion\Applets\Wordpad`, #{});
});
