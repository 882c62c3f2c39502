import "canned/numbers";
import "canned/layout";
import "canned/hazards";

app(#{ command: ["homebank", "~/books.xhb"], length: 200 });

on_reset(|sandbox| sandbox.copy("fixtures/books.xhb", "~/books.xhb"));
on_start(|ui| ui.click(`dialog button[name="Close"]`));

actions(|screen, actions| {
    actions
        .without(`menuitem[name="Quit"]`)
        .without(":main", "close")
        .add_click_at("canvas", 40, 40)
        .add_drag("tree cell", "tree cell", 0.2)
        .texts("spinbutton", ["12.50", "-0.01", text_class("number"), text_class("zero")])
});

oracle("accounts-add-up", |screen| {
    let rows = screen.find(`:main tree:has(columnheader[name="Future"])`).map(|tree| tree.rows).reduce(|all, rows| all + rows, []);
    let future = rows.filter(|row| row.len > 2 && row[-1].ends_with("€")).map(|row| row[-1].to_number());
    if rows.len != 4 || future.len != 3 || rows[-1][0] != "Grand total" { return; }
    if (future[0] + future[1] - future[2]).abs() > 0.005 { fault("the grand total is not the sum of the accounts", "high") }
});

stop(|progress| progress.sequences >= 200 && progress.hours >= 12);
