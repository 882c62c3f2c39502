// Crashes, freezes, uncaught exceptions and error dialogs are found without a line from you.
// Edit this file while a campaign runs: each save takes effect from the next sequence.
// `gallivant spy` shows the selectors, `gallivant check` finds mistakes, `gallivant api` lists all functions.

app(#{ command: [] });

// More oracles from the built-in library.
import "canned/numbers";
// import "canned/layout";

// Each sequence starts in an empty home. Put files there:
// on_reset(|sandbox| sandbox.copy("fixture.txt", "~/fixture.txt"));

// Get past a welcome screen or a login:
// on_start(|ui| ui.click(`button[name="Skip"]`));

// Keep away from some widgets, or favour others:
// actions(|screen, actions| actions.without(`menuitem[name^="Print"]`).weigh(`button[name="OK"]`, 3));

// Say what must never be on the screen:
// oracle("total-is-shown", |screen| {
//     for total in screen.find(`label[name^="Total"]`) {
//         if total.text.ends_with(":") { return fault("the total is blank", total); }
//     }
// });

// Without this, or a flag such as --time, a campaign explores for two minutes.
// stop(|progress| progress.sequences >= 200);
