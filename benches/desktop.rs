//! Gallivant beside a tuned pyatspi monkey, on real applications: actions a second, and stale screens.
//!
//! `cargo bench --bench desktop -- [speed|stale] [APPLICATION...]`; `BENCH_SECONDS` and `BENCH_SEED` change the runs.

mod support;

use std::path::Path;
use std::process::Command;

use gallivant::campaign::Setup;
use support::{Bench, peer_speed};

/// The monkey cannot see GTK 4, so GNOME Calculator has no ratio.
const APPLICATIONS: [(&[&str], bool); 6] = [
    (&["mousepad"], true),
    (&["homebank"], true),
    (&["featherpad"], true),
    (&["soffice", "--writer"], true),
    (&["jedit"], true),
    (&["gnome-calculator"], false),
];

fn main() {
    let bench = Bench::from_environment();
    let (programs, parts) = (APPLICATIONS.map(|(command, _)| command[0]), ["speed", "stale"]);
    let (mut ratios, mut stale_in_all) = (Vec::new(), (0, 0));
    for (command, monkey_sees_it) in
        APPLICATIONS.into_iter().filter(|(command, _)| bench.wants(command[0], &programs))
    {
        let setup =
            || Setup { command: command.iter().map(|&word| word.to_owned()).collect(), ..Setup::default() };
        print!("{:18}", command[0]);
        if bench.wants("speed", &parts) {
            let rate = bench.speed(setup());
            if monkey_sees_it {
                let peer = monkey(command, &bench);
                ratios.push(rate / peer);
                print!("monkey {peer:4.1}, ratio {:4.2}; ", rate / peer);
            }
        }
        if bench.wants("stale", &parts) {
            let (stale, screens) = bench.staleness(setup());
            stale_in_all = (stale_in_all.0 + stale, stale_in_all.1 + screens);
        }
        println!();
    }
    if !ratios.is_empty() {
        println!(
            "geometric mean of the ratios: {:.2}",
            ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
        );
    }
    if let (stale, screens @ 1..) = stale_in_all {
        println!("stale in all: {stale} of {screens}, {:.2}%", 100.0 * stale as f64 / screens as f64);
    }
}

/// The monkey's actions a second.
fn monkey(command: &[&str], bench: &Bench) -> f64 {
    let peers = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers");
    let mut monkey = Command::new(peers.join("private-desktop.sh"));
    monkey.arg(peers.join("pyatspi_monkey.py")).args([bench.seconds.to_string(), bench.seed.to_string()]);
    peer_speed(monkey.arg("--").args(command))
}
