// Needs `pip install django psycopg` and PostgreSQL. Each sequence gets a database server of its own.
app(#{ command: ["python3", "fixtures/shop/serve.py"], url: "http://localhost:8000/admin/" });

on_reset(|sandbox| {
    let tools = sandbox.run(["sh", "-c", "ls -d /usr/lib/postgresql/*/bin | tail -n 1"]).trim();
    // PostgreSQL will not run as root, and in a user namespace of its own nobody is.
    sandbox.run(["unshare", "--user", `${tools}/initdb`, "--no-sync", "--username=shop", "~/data"]);
    let options = "-c fsync=off -c unix_socket_directories=''";
    sandbox.run(["unshare", "--user", `${tools}/pg_ctl`, "start", "--pgdata", "~/data", "--log", "~/postgres.log", "-o", options]);
});

on_start(|ui| {
    ui.type_text("#id_username", "admin");
    ui.type_text("#id_password", "only-for-this-sandbox");
    ui.click(":submit");
});
