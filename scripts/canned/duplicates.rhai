//! `duplicate-row` (medium): two rows of a table or list that are the same in every column.
//! `watch(selector)` names the collections.

fn watch(collections) {
    oracle("duplicate-row", |screen| {
        screen.find(collections).map(|collection| {
            let rows = collection.rows.filter(|row| !row.is_empty()).map(|row| row.join(" | "));
            rows.sort();
            for at in 1..rows.len() {
                if rows[at] == rows[at - 1] { return fault("a row is shown twice", collection).detail(rows[at]); }
            }
        })
    });
}

watch(":is(table, list, listbox):usable");

must_flag("duplicate-row", `list
    listitem "Ann"
    listitem "Bob"
    listitem "Ann"`);
must_pass("duplicate-row", `table
    cell "Ann" @0,0,50,20
    cell "7" @50,0,50,20
    cell "Ann" @0,20,50,20
    cell "8" @50,20,50,20`);
