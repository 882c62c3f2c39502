//! Gallivant beside a Playwright monkey and Bombadil, on one server: actions a second, and stale screens.
//!
//! `cargo bench --bench web -- [speed|stale] [SITE...]`, with the tools that `make bench` installs.

mod support;

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use gallivant::campaign::Setup;
use gallivant::sandbox::{Policy, Process, Sandbox};
use support::{Bench, peer_speed};

/// Each with the shell command that serves it on the port `$0`.
const SITES: [(&str, &str); 3] = [
    ("small", "exec python3 -m http.server $0 --bind 127.0.0.1 --directory benches/small"),
    (
        "datasette",
        "sqlite3 ~/shop.db < protocols/fixtures/shop.sql && exec datasette --immutable ~/shop.db --port $0",
    ),
    ("swagger-ui", "exec node protocols/fixtures/swagger/serve.cjs $0"),
];

fn main() {
    let (bench, root) = (Bench::from_environment(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let (names, parts) = (SITES.map(|(name, _)| name), ["speed", "stale"]);
    let sandbox = Sandbox::new(&Policy { network: true, directory: root.to_owned(), ..Policy::default() })
        .expect("a sandbox");
    for (name, command) in SITES.into_iter().filter(|(name, _)| bench.wants(name, &names)) {
        let (_server, url) = serve(&sandbox, command);
        let setup = || Setup { url: url.parse().ok(), ..Setup::default() };
        print!("{name:12}");
        if bench.wants("speed", &parts) {
            let (rate, seconds) = (bench.speed(setup()), bench.seconds.to_string());
            let monkey = Path::new(&std::env::var_os("NODE_PATH").expect("NODE_PATH is set"))
                .with_file_name("monkey.mjs");
            std::fs::copy(root.join("benches/peers/playwright_monkey.mjs"), &monkey)
                .expect("it can stand beside Playwright");
            let monkey =
                peer_speed(Command::new("node").arg(monkey).args([&url, &seconds, &bench.seed.to_string()]));
            let bombadil = peer_speed(
                Command::new("python3")
                    .arg(root.join("benches/peers/run_bombadil.py"))
                    .args([&url, &seconds]),
            );
            print!(
                "Playwright {monkey:4.1}, Bombadil {bombadil:4.1}, ratio {:4.2}; ",
                rate / monkey.max(bombadil)
            );
        }
        if bench.wants("stale", &parts) {
            bench.staleness(setup());
        }
        println!();
    }
}

fn serve(sandbox: &Sandbox, command: &str) -> (Process, String) {
    let port =
        TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port").port();
    let mut server = sandbox.spawn(&["sh", "-c", command, &port.to_string()]).expect("a shell");
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        assert!(server.wait(Duration::from_millis(50)).is_none(), "{}", server.stderr(true));
    }
    (server, format!("http://localhost:{port}/"))
}
