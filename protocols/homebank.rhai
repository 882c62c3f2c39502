import "canned/numbers";
import "canned/layout";
import "canned/hazards";

app(#{ command: ["homebank", "~/books.xhb"], length: 200 });

on_reset(|sandbox| sandbox.copy("fixtures/books.xhb", "~/books.xhb"));

actions(|screen, actions| actions
    .without(`menuitem[name="Quit"]`).without(":main", "close")
    .add_click_at("canvas", 40, 40).add_drag("tree cell", "tree cell", 0.2)
    .texts("spinbutton", ["12.50", "-0.01", text_class("number"), text_class("zero")]));

oracle("accounts-add-up", |screen| {
    for tree in screen.find(`:main tree:has(columnheader[name="Future"])`) {
        let sum = ();  // Each group is a heading, its accounts, and their total.
        for row in tree.rows.filter(|row| row.len > 0) {
            if row.len == 1 { sum = 0.0; } else if sum == () || !row[-1].ends_with("€") { sum = (); }
            else if row[0] != "Total" { sum += row[-1].to_number(); }
            else if (sum - row[-1].to_number()).abs() > 0.05 { return fault("a total is not the sum of its accounts", tree, "high"); }
        }
    }
});

stop(|progress| progress.sequences >= 200 && progress.hours >= 12);
