//! How fast `generate` and `model` are, beside the plain definition of the paper's method.

use std::fmt::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand::{RngExt, SeedableRng};

const GALLIVANT: &str = env!("CARGO_BIN_EXE_gallivant");
const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/pefg_reference.py");
const PROFILES: usize = 200_000;
const EVENTS: usize = 300;

struct Measured {
    seconds: f64,
    megabytes: u64,
    output: Vec<u8>,
}

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (folder, small) = (folder.path(), sittings(PROFILES));
    let write =
        |name: &str, content: String| std::fs::write(folder.join(name), content).expect("room on the disk");
    write("small.txt", as_lines(&small));
    write("large.txt", as_lines(&sittings(10 * PROFILES)));
    write("small.csv", as_table(&small));
    std::fs::create_dir(folder.join("xml")).expect("room on the disk");
    small.iter().enumerate().for_each(|(index, one)| write(&format!("xml/{index:06}.xml"), as_xml(one)));
    println!("{PROFILES} profiles, {} steps, {EVENTS} events", small.iter().map(Vec::len).sum::<usize>());

    let generate = |words: &str| measure(folder, GALLIVANT, &format!("generate {words} --format lines"), 3);
    let reference = measure(folder, "/usr/bin/python3", &format!("{REFERENCE} small.txt -H 5"), 1);
    let (paper, tenfold) = (generate("small.txt --method paper"), generate("large.txt --method paper"));
    assert!(paper.output == reference.output, "the suites differ");
    println!("{:.0} times as fast as the reference", reference.seconds / paper.seconds);
    println!("ten times the profiles take {:.1} times as long", tenfold.seconds / paper.seconds);
    assert!(generate("small.csv --method paper").output == paper.output, "the table gives another suite");
    generate("xml --method paper");
    for method in ["coverage", "coverage --max-steps 20000", "likely", "rare", "coverage --classes 4"] {
        generate(&format!("small.txt --method {method}"));
    }
    for format in ["text", "dot", "html", "json"] {
        measure(folder, GALLIVANT, &format!("model small.txt --format {format}"), 1);
    }
}

/// The fastest of a few runs.
fn measure(folder: &Path, program: &str, words: &str, runs: usize) -> Measured {
    let once = |_| {
        let (started, mut command) = (Instant::now(), Command::new("/usr/bin/time"));
        command.args(["--format=%M", "--output=peak", program]).args(words.split(' '));
        let output = command.current_dir(folder).stderr(Stdio::null()).output().expect("GNU time runs");
        let seconds = started.elapsed().as_secs_f64();
        assert!(output.status.success(), "`{words}` failed");
        let peak = std::fs::read_to_string(folder.join("peak")).expect("GNU time reports");
        Measured {
            seconds,
            megabytes: peak.trim().parse::<u64>().expect("a number") / 1000,
            output: output.stdout,
        }
    };
    let best = (0..runs).map(once).min_by(|one, other| one.seconds.total_cmp(&other.seconds)).expect("a run");
    println!("{:>7.2} s {:>5} MB  {}", best.seconds, best.megabytes, words.replace(REFERENCE, "reference"));
    best
}

/// Walks of twelve steps on average. Each event has a few favourite successors and a long tail.
fn sittings(count: usize) -> Vec<Vec<usize>> {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut sitting = || {
        let mut events = Vec::new();
        while events.is_empty() || rng.random_range(0..12) > 0 {
            let rank = (1.0 / rng.random_range(0.02..1.0)) as usize;
            events.push((events.last().map_or(0, |last| last * 31) + rank * 17) % EVENTS);
        }
        events
    };
    (0..count).map(|_| sitting()).collect()
}

fn as_lines(sittings: &[Vec<usize>]) -> String {
    let line = |one: &Vec<usize>| {
        one.iter().map(|event| format!("event{event}")).collect::<Vec<_>>().join(" ") + "\n"
    };
    sittings.iter().map(line).collect()
}

fn as_table(sittings: &[Vec<usize>]) -> String {
    let mut table = "session_id,timestamp,event_name\n".to_owned();
    for (session, one) in sittings.iter().enumerate() {
        for (step, event) in one.iter().enumerate() {
            let _ =
                writeln!(table, "s{session},2024-03-01T10:{:02}:{:02}Z,event{event}", step / 60, step % 60);
        }
    }
    table
}

fn as_xml(sitting: &[usize]) -> String {
    let step = |event| {
        format!(
            "<Step><Window>main</Window><Component>button:B{event}</Component><Action>click</Action></Step>\n"
        )
    };
    format!("<Profile>\n{}</Profile>\n", sitting.iter().map(step).collect::<String>())
}
