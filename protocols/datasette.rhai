// Needs `pip install datasette`.
app(#{ command: ["datasette", "--immutable", "~/shop.db", "--port", "8001"], url: "http://localhost:8001" });

on_reset(|sandbox| {
    sandbox.copy("fixtures/shop.sql", "~/shop.sql");
    sandbox.run(["sqlite3", "~/shop.db", `.read ${sandbox.home}/shop.sql`]);
});

actions(|screen, actions| actions.texts("textbox:multiline", [
    "select * from orders join customers on customers.id = customer",
    "select name, count(*) from customers where name like :name group by 1",
    text_class("special"),
    text_class("empty"),
]));
