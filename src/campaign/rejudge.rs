//! Runs a protocol's oracles over the stored sequences.

use std::collections::{BTreeMap, HashSet};

use super::{Error, Ledger};
use crate::finding::{Finding, Fingerprint, Status};
use crate::protocol::{Protocol, Referee};

/// What judging again has changed.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub steps: u64,
    /// New findings, and withdrawn ones that stand again.
    pub raised: Vec<Finding>,
    pub withdrawn: Vec<Finding>,
    /// The properties that were not judged, because they must act.
    pub skipped: Vec<String>,
}

pub fn rejudge(ledger: &mut Ledger, protocol: &Protocol) -> Result<Judgement, Error> {
    let skipped = protocol.acting_properties().into_iter().map(str::to_owned).collect();
    let mut judgement = Judgement { skipped, ..Judgement::default() };
    let mut met: BTreeMap<Fingerprint, Finding> = BTreeMap::new();
    ledger.store.each_sequence(|sequence, head, moments| {
        let mut referee = Referee::new(protocol.afresh()?, &head.typed);
        let (mut steps, mut seen) = (Vec::new(), HashSet::new());
        for mut stored in moments {
            steps.extend(stored.moment.step.clone());
            // The steps stored may not be those that the property takes now.
            if let Some(step) = &mut stored.moment.step {
                step.trial = None;
            }
            for fault in referee.judge(stored.moment).into_iter().filter(|fault| seen.insert(fault.id)) {
                let finding = Finding {
                    delay: referee.time_since_step(),
                    ..Finding::new(fault, steps.clone(), sequence, protocol.version())
                };
                let finding = met
                    .remove(&finding.id())
                    .into_iter()
                    .fold(finding, |again, known| known.met_again(again));
                met.insert(finding.id(), finding);
            }
        }
        judgement.steps += steps.len() as u64;
        Ok::<_, Error>(())
    })?;

    let broken = protocol.broken_oracles();
    for known in ledger.findings().values().cloned().collect::<Vec<_>>() {
        let kind = &known.fault.kind;
        let finding = match (met.remove(&known.id()), known.status) {
            (now, Status::Withdrawn) if now.is_some() || judgement.skipped.contains(kind) => {
                let finding = now
                    .filter(|_| known.replays.tried == 0)
                    .unwrap_or(Finding { status: Status::Open, ..known });
                judgement.raised.push(finding.clone());
                finding
            }
            // The oracle may have changed its words or its severity.
            (Some(now), _) if known.replays.tried == 0 => Finding { status: known.status, ..now },
            (Some(now), _) => Finding { times: now.times, fault: known.fault.regraded(&now.fault), ..known },
            // An oracle that has not had its say withdraws nothing.
            (None, status)
                if status == Status::Withdrawn
                    || broken.contains_key(kind)
                    || judgement.skipped.contains(kind) =>
            {
                known
            }
            (None, _) => {
                judgement.withdrawn.push(known.clone());
                Finding { status: Status::Withdrawn, ..known }
            }
        };
        ledger.put(finding)?;
    }
    for finding in met.into_values() {
        judgement.raised.push(finding.clone());
        ledger.put(finding)?;
    }
    // An alias stands on its own again if what it pointed to has gone.
    let is_withdrawn =
        |id| ledger.findings().get(&id).is_some_and(|target| target.status == Status::Withdrawn);
    let orphans = ledger
        .findings()
        .values()
        .filter(|finding| matches!(finding.status, Status::AliasOf(id) if is_withdrawn(id)));
    for orphan in orphans.cloned().collect::<Vec<_>>() {
        ledger.put(Finding { status: Status::Open, ..orphan })?;
    }
    // Last, so that a judgement that was cut short is not taken for done.
    ledger.store.add_protocol(protocol.version(), protocol.sources())?;
    Ok(judgement)
}
