app(#{ command: ["gnome-text-editor", "~/notes.txt"] });

on_reset(|sandbox| sandbox.copy("fixtures/notes.txt", "~/notes.txt"));
