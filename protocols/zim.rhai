app(#{ command: ["zim", "--standalone", "~/Notes"] });

on_reset(|sandbox| {
    sandbox.write("~/Notes/notebook.zim", "[Notebook]\nversion=0.4\nname=Notes\nhome=Home\n");
    sandbox.copy("fixtures/notes.txt", "~/Notes/Home/notes.txt");
});
