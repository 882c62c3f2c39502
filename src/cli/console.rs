//! All that the user reads: a progress bar on a terminal, plain lines elsewhere.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use gallivant::campaign::{Judgement, News};
use gallivant::finding::{Fault, Status};
use gallivant::protocol::Progress;
use gallivant::report::{Summary, chance, counted, reliability};
use gallivant::ui::{printable, shorten};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

/// Without a terminal, progress is a line this often.
const LINE_EVERY: Duration = Duration::from_secs(10);

/// Of infeasible tests and of differences, this many are listed.
const MOST_LINES: usize = 20;

pub struct Console {
    bars: MultiProgress,
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Console {
    pub fn open() -> Self {
        let bars = MultiProgress::new();
        let mut logger =
            env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn,script=info"));
        let logger = logger
            .format(|out, record| {
                writeln!(out, "[{}] {}", record.target(), printable(&record.args().to_string()))
            })
            .build();
        let level = logger.filter();
        if indicatif_log_bridge::LogWrapper::new(bars.clone(), logger).try_init().is_ok() {
            log::set_max_level(level);
        }
        Self { bar: bars.add(ProgressBar::no_length()), bars, last_line: Mutex::new(Instant::now()) }
    }

    /// A result, on standard output. A closed pipe is the reader's business.
    pub fn say(&self, text: impl Display) {
        self.bars.suspend(|| drop(writeln!(std::io::stdout(), "{}", printable(&text.to_string()))));
    }

    /// Data for another program, on standard output as it is. A reader may stop early, but a full disk is an error.
    pub fn emit(&self, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> std::io::Result<()> {
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    /// Anything else, on standard error.
    pub fn note(&self, text: impl Display) {
        self.bars.suspend(|| drop(writeln!(std::io::stderr(), "{}", printable(&text.to_string()))));
    }

    pub fn error(&self, error: impl Display) {
        self.bar.finish_and_clear();
        let text = error.to_string();
        self.note(if text.starts_with("error:") { text } else { format!("error: {text}") });
    }

    pub fn tell(&self, news: News) {
        match news {
            News::Began { seed, time, is_suite } => {
                let work = if is_suite {
                    "Running the tests".to_owned()
                } else {
                    format!("Exploring with seed {seed}")
                };
                self.note(format_args!("{work}. Ctrl-C ends it early."));
                self.restart_bar(time.map(|time| time.as_millis() as u64));
            }
            News::Progressed(progress) => self.show_progress(progress),
            News::Found(finding) => self.note(format_args!("Found {}", headline(&finding.fault))),
            News::Reloaded { came, went } => {
                let list = |sign: &str, names: &[String]| {
                    names.iter().map(|name| format!(" {sign}{name}")).collect::<String>()
                };
                let changes = if came.is_empty() && went.is_empty() {
                    " the same oracles".to_owned()
                } else {
                    [list("+", came), list("-", went)].concat()
                };
                self.note(format_args!("Reloaded the protocol:{changes}"));
            }
            News::Refused(why) => {
                self.note(format_args!("{why}\nThe last good version of the protocol stays in force."))
            }
            News::OracleFailed { oracle, error } => self.note(format_args!(
                "{error}\n`{oracle}` is broken. Once you have mended it, every stored screen is judged again."
            )),
            News::Rejudged(judgement) => self.judged(judgement),
            News::Stumbled(error) => self.note(format_args!("{error}\nTrying again.")),
            News::Retired(error) => self.note(format_args!("{error}\nOne worker has given up.")),
            News::Triaging(count) => {
                self.note(format_args!(
                    "Confirming and shrinking {}. Ctrl-C skips the rest.",
                    counted(count, "finding")
                ));
                self.restart_bar(Some(count as u64));
            }
            News::Triaged(finding) => {
                self.bar.inc(1);
                let (id, before, after) =
                    (finding.id(), finding.original.len(), counted(finding.steps.len(), "step"));
                self.note(match finding.status {
                    Status::AliasOf(other) => format!("{id} is the same as {other}"),
                    _ => format!("{id}: {before} → {after}, {}", reliability(finding)),
                });
            }
            _ => {}
        }
    }

    pub fn judged(&self, judgement: &Judgement) {
        self.note(format_args!("Judged {} again.", counted(judgement.steps, "stored step")));
        judgement
            .raised
            .iter()
            .for_each(|finding| self.note(format_args!("Found {}", headline(&finding.fault))));
        judgement
            .withdrawn
            .iter()
            .for_each(|finding| self.note(format_args!("Withdrew {}", headline(&finding.fault))));
        judgement
            .skipped
            .iter()
            .for_each(|name| self.note(format_args!("Skipped `{name}`, which must act on the application.")));
    }

    /// The closing summary.
    pub fn summarise(&self, summary: &Summary, out: &Path) {
        self.bar.finish_and_clear();
        if summary.actions > 0 || !summary.findings.is_empty() {
            let (actions, sequences, states) = (
                counted(summary.actions, "action"),
                counted(summary.sequences, "sequence"),
                counted(summary.states, "state"),
            );
            self.say(format_args!(
                "\n{actions} in {sequences}, {:.0} s; {states}, {} of {} events tried.",
                summary.seconds, summary.events_tried, summary.events
            ));
            let phases = summary.step_milliseconds.iter().filter(|&(_, &time)| time >= 0.05);
            let phases: Vec<_> = phases.map(|(phase, time)| format!("{phase} {time:.1}")).collect();
            if !phases.is_empty() {
                self.say(format_args!("Milliseconds a step: {}.", phases.join(", ")));
            }
            self.summarise_usage(summary);
            for finding in &summary.findings {
                let reproduced = match (finding.replays_shown, finding.replays) {
                    (_, 0) => "not replayed".to_owned(),
                    (shown, tried) => format!("reproduced {shown} of {tried}"),
                };
                self.say(format_args!(
                    "\n{} {} {}: {}",
                    finding.id,
                    finding.severity,
                    finding.kind,
                    first_line(&finding.message)
                ));
                let likelihood = finding
                    .likelihood
                    .map(|share| format!(", likelihood in a sitting {}", chance(share)))
                    .unwrap_or_default();
                self.say(format_args!(
                    "  {}, {reproduced}{likelihood}\n  {}",
                    counted(finding.steps, "step"),
                    finding.replay
                ));
            }
            let aside = [(summary.accepted.len(), "accepted"), (summary.withdrawn.len(), "withdrawn")];
            let aside: String = aside
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!(", {count} {what}"))
                .collect();
            self.say(format_args!(
                "\n{}{aside}. Report: {}",
                counted(summary.findings.len(), "finding"),
                out.join("report.html").display()
            ));
        }
        if let Some(problem) = &summary.problem {
            self.error(problem);
        }
    }

    fn summarise_usage(&self, summary: &Summary) {
        if let Some(coverage) = &summary.usage_coverage {
            self.say(format_args!("They cover {coverage}."));
        }
        let mut lines = Vec::new();
        if let Some(suite) = &summary.suite {
            self.say(suite);
            let stopped = suite.notable().filter(|run| run.variant.is_none());
            lines.extend(stopped.filter_map(|run| {
                Some(format!(
                    "{} is infeasible at step {}, {}",
                    run.name,
                    run.taken + 1,
                    run.infeasible.as_ref()?
                ))
            }));
        }
        lines.extend(
            summary
                .differences
                .iter()
                .map(|one| format!("{}, step {}: {}", one.test, one.step, shorten(&one.what, 200))),
        );
        lines.iter().take(MOST_LINES).for_each(|line| self.say(format_args!("  {line}")));
        if lines.len() > MOST_LINES {
            self.say(format_args!("  and {} more, in the report", lines.len() - MOST_LINES));
        }
    }

    fn restart_bar(&self, length: Option<u64>) {
        let template = if length.is_some() {
            "{elapsed:>4} {bar:24.cyan/dim} {wide_msg}"
        } else {
            "{elapsed:>4} {spinner} {wide_msg}"
        };
        self.bar.set_style(
            ProgressStyle::with_template(template).expect("the template is valid").progress_chars("━╸─"),
        );
        self.bar.reset();
        self.bar.set_message("");
        self.bar.set_length(length.unwrap_or(0));
        self.bar.enable_steady_tick(Duration::from_millis(200));
    }

    fn show_progress(&self, progress: Progress) {
        let counts = [
            (progress.actions, "action"),
            (progress.sequences, "sequence"),
            (progress.states, "state"),
            (progress.findings, "finding"),
        ];
        let line = counts.map(|(count, noun)| counted(count, noun)).join(", ");
        if !self.bar.is_hidden() {
            self.bar.set_position(progress.time.as_millis() as u64);
            self.bar.set_message(line);
        } else if let Ok(mut last) = self.last_line.lock()
            && last.elapsed() >= LINE_EVERY
        {
            *last = Instant::now();
            self.note(format_args!("{:>4} s  {line}", progress.time.as_secs()));
        }
    }
}

pub fn headline(fault: &Fault) -> String {
    format!("{} {} {}: {}", fault.id, fault.severity, fault.kind, first_line(&fault.message))
}

fn first_line(message: &str) -> String {
    shorten(message.lines().next().unwrap_or_default(), 140).into_owned()
}
