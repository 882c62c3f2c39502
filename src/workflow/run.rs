//! A campaign from start to report.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::{Error, broken_oracles, with_room_for_scripts};
use crate::campaign::{
    Exploration, Explored, Ledger, News, Observer, Settings, Setup, rejudge, without_secrets,
};
use crate::driver::Cancel;
use crate::finding::Severity;
use crate::formats;
use crate::protocol::{Diagnostic, Host, Protocol, Sources};
use crate::report::{self, Summary};
use crate::store::{self, Folder, Store};
use crate::triage::Triage;

/// ```no_run
/// use gallivant::campaign::Setup;
/// use gallivant::workflow::Run;
///
/// let setup = Setup { command: vec!["mousepad".into()], ..Setup::default() };
/// let outcome = Run { setup, ..Run::default() }.execute(&|_| {})?;
/// assert_eq!(outcome.summary.exit_status(), 0);
/// # Ok::<(), gallivant::workflow::Error>(())
/// ```
#[derive(Clone)]
pub struct Run {
    /// `None` for the default protocol.
    pub protocol: Option<PathBuf>,
    pub setup: Setup,
    pub settings: Settings,
    pub out: PathBuf,
    /// Goes on with the campaign in `out`, if there is one.
    pub resume: bool,
    pub triage_time: Duration,
    /// The least severity that fails the run.
    pub fail_on: Severity,
    /// A file that lists the findings which do not count.
    pub accept: Option<PathBuf>,
    /// Ends exploring early. Confirming and shrinking follow.
    pub stop_exploring: Cancel,
    /// Ends confirming and shrinking.
    pub stop_triage: Cancel,
}

pub struct Outcome {
    pub summary: Summary,
    /// The protocol's selectors that never matched.
    pub unmatched: Vec<Diagnostic>,
}

impl Default for Run {
    fn default() -> Self {
        Self {
            protocol: None,
            setup: Setup::default(),
            settings: Settings::default(),
            out: "gallivant-out".into(),
            resume: false,
            triage_time: Duration::from_secs(120),
            fail_on: Severity::Low,
            accept: None,
            stop_exploring: Cancel::default(),
            stop_triage: Cancel::default(),
        }
    }
}

impl Run {
    /// An error means that nothing was begun. Once there is a campaign, trouble is the summary's `problem`.
    pub fn execute(&self, observer: Observer) -> Result<Outcome, Error> {
        with_room_for_scripts(|| {
            let protocol = Host::default().load(self.protocol.as_deref())?;
            let accepted = self.accept.as_deref().map(formats::read_accepted).transpose()?;
            let mut run = store::Run {
                started: SystemTime::now(),
                seed: self.settings.seed,
                strategy: self.settings.strategy.to_string(),
                command: self.setup.application(&protocol)?,
                replay_arguments: self.replay_arguments(),
                fail_on: self.fail_on,
                problem: Some("the run was cut short; `--resume` goes on with it".to_owned()),
                protocol_problem: None,
                code_coverage: Vec::new(),
            };
            let resumes = self.resume && Folder::holds_campaign(&self.out);
            let folder = if resumes { Folder::existing(&self.out) } else { Folder::fresh(&self.out) };
            let mut ledger = Ledger::open(Store::open(folder?)?, Some(accepted.unwrap_or_default()))?;
            let run_id = ledger.store.add_run(&run)?;

            let mut unmatched = Vec::new();
            let ended = self.campaign(protocol.clone(), &mut ledger, run_id, observer, &mut unmatched);
            run.problem = ended.as_ref().err().map(|error| without_secrets(&protocol, error.to_string()));
            run.code_coverage = self.setup.driver.code_coverage();
            run.protocol_problem = ended.unwrap_or_default();
            let summary = ledger.store.amend_last_run(&run).and_then(|()| report::write(&ledger.store))?;
            Ok(Outcome { summary, unmatched })
        })
    }

    /// Returns what is still wrong with the protocol at the end.
    fn campaign(
        &self,
        protocol: Protocol,
        ledger: &mut Ledger,
        run_id: i64,
        observer: Observer,
        unmatched: &mut Vec<Diagnostic>,
    ) -> Result<Option<String>, Error> {
        let setup = Setup {
            hidden: [&self.setup.hidden[..], std::slice::from_ref(&self.out)].concat(),
            ..self.setup.clone()
        };
        match ledger.store.protocol::<Sources>(None)? {
            Some(_) => observer(News::Rejudged(&rejudge(ledger, &protocol)?)),
            None => ledger.store.add_protocol(protocol.version(), protocol.sources())?,
        }
        let graph = RefCell::new(ledger.store.graph(|_, _, _| {})?);
        observer(News::Began { seed: self.settings.seed, time: self.settings.limits.time_under(&protocol) });
        protocol.before_campaign()?;
        let exploration = Exploration::new(
            (&self.settings, &setup),
            protocol.clone(),
            (ledger, run_id),
            &graph,
            observer,
            &self.stop_exploring,
        );
        let explored = exploration.and_then(Exploration::run).and_then(|explored| {
            let (protocol, graph, time) = (&explored.protocol, &*graph.borrow(), self.triage_time);
            Triage { setup: &setup, protocol, graph, time, observer, cancel: &self.stop_triage }
                .run(ledger)
                .map(|()| explored)
        });
        let Explored { protocol, progress, refusal } =
            explored.inspect_err(|_| drop(protocol.after_campaign(Default::default())))?;
        protocol.after_campaign(progress)?;
        if progress.actions == 0 {
            return Err(Error::NothingDone);
        }
        *unmatched = protocol.unmatched_selectors();
        Ok(broken_oracles(&protocol)
            .or(refusal.map(|why| format!("the protocol as last saved was never in force\n{why}"))))
    }

    fn replay_arguments(&self) -> Vec<String> {
        let setup = &self.setup;
        let mut words: Vec<String> = self.protocol.iter().map(|file| file.display().to_string()).collect();
        let mut add =
            |flag: &str, value: Option<String>| words.extend([flag.to_owned()].into_iter().chain(value));
        setup.url.iter().for_each(|url| add("--url", Some(url.to_string())));
        setup.browser.iter().for_each(|program| add("--browser", Some(program.display().to_string())));
        setup.environment.iter().for_each(|(name, value)| add("--env", Some(format!("{name}={value}"))));
        setup.writable.iter().for_each(|folder| add("--writable", Some(folder.display().to_string())));
        for (flag, timeout) in
            [("--start-timeout", setup.start_timeout), ("--freeze-timeout", setup.freeze_timeout)]
        {
            timeout
                .into_iter()
                .for_each(|timeout| add(flag, Some(humantime::format_duration(timeout).to_string())));
        }
        let switches = [
            ("--network", setup.network),
            ("--no-sandbox", !setup.isolated),
            ("--", !setup.command.is_empty()),
        ];
        switches.into_iter().filter(|(_, is_on)| *is_on).for_each(|(flag, _)| add(flag, None));
        [words, setup.command.clone()].concat()
    }
}
