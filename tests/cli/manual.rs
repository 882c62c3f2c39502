//! Runs the commands and scripts of the manual and of `--help`, with stand-ins for what they name.

#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;

use crate::recording::rehearse;
use crate::support::{Desktop, GALLIVANT, Running, Workspace, finish, fixture, in_repository, serve};

/// The finding that the manual speaks of.
const FINDING: &str = "gallivant-out/findings/6a2b9634/sequence.xml";
const SERVER: &str = "import http.server as web\nweb.test(web.SimpleHTTPRequestHandler, port=8000)";
const SIGN_IN: &str =
    "<form action=/><input id=id_username><input type=password><button>Enter</button></form>";

fn pages() -> Vec<String> {
    let manual = std::fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> =
        manual.map(|page| page.display().to_string()).filter(|page| page.ends_with(".md")).collect();
    pages.sort();
    [vec![in_repository("README.md")], pages].concat()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    text.split("```")
        .filter_map(|block| Some(block.strip_prefix(&format!("{language}\n"))?.to_owned()))
        .collect()
}

/// A folder that has all the files and programs that the manual takes for granted.
struct Props {
    space: Workspace,
    desktop: Desktop,
    site: String,
    _server: Running,
}

impl Props {
    fn new() -> Self {
        let space = Workspace::new();
        let application = format!("exec {} Search=pass Print=1/0", fixture("buttons.py"));
        // Eight hours become a dozen actions.
        let shortened = format!(
            "case $* in *--seed*) seed=;; *) seed=--seed=1;; esac\n\
             case $1 in run) shift; set -- run $seed --actions 12 --linger 0s --triage-time 0s \"$@\";; esac\nexec {GALLIVANT} \"$@\""
        );
        for (name, script) in
            [("mousepad", &application), ("homebank", &application), ("gallivant", &shortened)]
        {
            space.write(&format!("bin/{name}"), &format!("#!/bin/sh\n{script}\n"));
            std::fs::set_permissions(space.path(&format!("bin/{name}")), PermissionsExt::from_mode(0o755))
                .unwrap();
        }
        space.write("manage.py", SERVER).write("serve.py", SERVER).write("books.xhb", "");
        space.write("index.html", "<button>Work</button>").write("admin/index.html", SIGN_IN);
        space.write("clicks.csv", "session,event\n1,search\n1,checkout\n");
        space.write("notes.rhai", r#"app(#{ command: ["mousepad"] });"#);
        space.write(".local/share/bash-completion/completions/other", "");
        let (_server, port) = serve(&space, &[]);
        Self {
            desktop: Desktop::start(&space),
            site: format!("localhost:{port}/covered.html"),
            _server,
            space,
        }
    }

    /// Adds what earlier work would have left.
    fn with_results(self) -> Self {
        self.run("gallivant run notes.rhai");
        let sequence = self.space.read(&self.space.sequence_of("ZeroDivisionError"));
        self.space.write("tests/gui/print/sequence.xml", &sequence);
        self.space.write("profiles/one.txt", "main/button:Search/click main/button:Print/click\n");
        self.run("gallivant run notes.rhai --out shards/1");
        self.run("gallivant rip notes.rhai --out old.efg");
        self
    }

    fn shell(&self, line: &str) -> Command {
        let mut shell = self.space.program("sh");
        let path = format!("{}:{}", self.space.path("bin").display(), std::env::var("PATH").unwrap());
        shell.args(["-c", &format!("exec {}", line.replace("localhost:3000", &self.site))]);
        shell.env("PATH", path).env("DISPLAY", &self.desktop.display).env("HOME", self.space.path(""));
        shell.env("ADMIN_PASSWORD", "open sesame");
        shell
    }

    #[track_caller]
    fn run(&self, line: &str) {
        if line.contains(FINDING) {
            self.space.write(FINDING, &self.space.read("tests/gui/print/sequence.xml"));
        } else if line.starts_with("gallivant carry") {
            let _ = std::fs::remove_dir_all(self.space.path("carried"));
        } else if line.contains("--baseline") {
            self.run("gallivant run notes.rhai --tests tests/ --out results-of-the-old-version");
        } else if line.starts_with("gallivant init notes.rhai") {
            std::fs::remove_file(self.space.path("notes.rhai")).unwrap();
        }
        let finished = if line.starts_with("gallivant record") {
            let stand_in = [self.space.path("bin/mousepad").display().to_string()];
            let (clicks, _) =
                rehearse(&self.space, &stand_in, &["button[name=Search]", "button[name=Print]"]);
            let mut recording = Running::start(&mut self.shell(line));
            recording.await_line("Recording.");
            self.desktop.act(&clicks);
            recording.await_line("Search");
            recording.signal(Signal::INT);
            recording.finish()
        } else {
            finish(&mut self.shell(line))
        };
        // The stand-in has a fault.
        let right = if line.starts_with("gallivant replay") { 1..=1 } else { 0..=1 };
        assert!(right.contains(&finished.status), "{line}\n{}", finished.output);
    }
}

#[test]
fn each_command_in_the_manual_and_in_the_help_runs() {
    let props = Props::new().with_results();
    let in_manual =
        pages().into_iter().filter(|page| !page.ends_with("windows.md")).flat_map(|page| blocks(&page, "sh"));
    let mut texts: Vec<String> = in_manual.collect();
    let overview = props.space.stdout("--help", &[]);
    let commands = overview.split("Commands:\n").nth(1).unwrap().split("\n  help").next().unwrap();
    for command in commands.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()) {
        let help = props.space.stdout(&format!("{command} --help"), &[]);
        assert!(
            command.is_empty() || help.contains(&format!("  gallivant {command}")),
            "{command} has no example"
        );
        texts.push(help);
    }
    let lines =
        texts.iter().flat_map(|text| text.lines()).filter_map(|line| Some(line.split(" # ").next()?.trim()));
    let lines: indexmap::IndexSet<&str> = lines.filter(|line| line.starts_with("gallivant ")).collect();
    assert!(lines.len() > 30, "{lines:#?}");
    lines.into_iter().for_each(|line| props.run(line));
}

#[test]
fn each_script_in_the_manual_runs() {
    let props = Props::new();
    let scripts: Vec<_> = pages().into_iter().map(|page| (blocks(&page, "rhai").concat(), page)).collect();
    assert!(scripts.iter().filter(|(script, _)| !script.is_empty()).count() >= 4);
    for (script, page) in scripts.into_iter().filter(|(script, _)| !script.is_empty()) {
        props.space.write("page.rhai", &script.replace("./build/shop", "mousepad"));
        props.space.gallivant("check page.rhai", &[]).expect(0, &[]);
        if !page.ends_with("windows.md") {
            props.run("gallivant run page.rhai");
        }
    }
}

#[test]
fn each_sample_file_in_the_manual_is_read() {
    let props = Props::new();
    let sample = |page, language| blocks(&in_repository(&format!("docs/{page}.md")), language).concat();
    props
        .space
        .write("sequence.xml", &sample("findings", "xml"))
        .write("accepted", &sample("findings", "text"));
    props.space.write("selectors", &sample("usage", "text"));
    props.run("gallivant generate sequence.xml clicks.csv --selectors selectors --out tests");
    props.run("gallivant run notes.rhai --accept accepted");
}
