import "canned/criticals";
import "canned/placeholders";

app(#{ command: ["mousepad", "~/notes.txt"] });

on_reset(|sandbox| sandbox.copy("fixtures/notes.txt", "~/notes.txt"));

actions(|screen, actions| actions.without(`menuitem[name^="Print"]`));

// Deleting all text is one step to undo.
let page = ":main:front:not(:has(:blocked)) tab textbox:multiline:editable:focus";
property("undo-restores-text", #{
    when: |screen| screen.has(page),
    steps: [type_text(page, ""), press("ctrl+z")],
    then: |before, after| {
        let was = before.first(page).text;
        if was != "" && after.has(page) && after.first(page).text != was { fault("Undo did not restore the text") }
    },
});
