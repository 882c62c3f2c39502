app(#{ command: ["meld", "~/notes.txt", "~/draft.txt"] });

on_reset(|sandbox| {
    sandbox.copy("fixtures/notes.txt", "~/notes.txt");
    sandbox.write("~/draft.txt", "Shopping\nlentils, red\nrice\n");
});
