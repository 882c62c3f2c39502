app(#{ command: ["retext", "~/notes.md"] });

on_reset(|sandbox| sandbox.copy("fixtures/notes.txt", "~/notes.md"));
