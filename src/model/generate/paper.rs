//! The method of Brooks and Memon: one test for each event, through the history that makes it likeliest.

use std::cmp::{Ordering, Reverse};

use foldhash::HashMap;

use super::Test;
use crate::model::{EDGE, Pefg, Row, Symbol};

pub(super) fn tests(model: &Pefg) -> Vec<Test> {
    let mut winners: Vec<Option<Row>> = vec![None; model.symbols()];
    model.each_row(&mut |row| {
        let is_better =
            |best: Row| likelier(&row, &best).then(row.history.len().cmp(&best.history.len())).is_lt();
        let winner = &mut winners[row.event as usize];
        // Among equals the first stays, which is the first in the alphabet.
        if row.event != EDGE && winner.is_none_or(is_better) {
            *winner = Some(row);
        }
    });
    let openings = openings(model);
    let test = |row: Row| [&openings[row.history[0] as usize], &row.history[1..], &[row.event]].concat();
    let mut tests: Vec<(Row, Test)> = winners.into_iter().flatten().map(|row| (row, test(row))).collect();
    tests.sort_by(|one, other| likelier(&one.0, &other.0).then_with(|| one.1.cmp(&other.1)));
    tests.into_iter().map(|(_, test)| test).collect()
}

/// The higher probability first, compared exactly, and then the higher count.
fn likelier(one: &Row, other: &Row) -> Ordering {
    let cross = |a: &Row, b: &Row| u64::from(a.count) * u64::from(b.out_of);
    cross(other, one).cmp(&cross(one, other)).then(other.count.cmp(&one.count))
}

/// By symbol, how to get to each event: its commonest opening within the history, else its shortest.
fn openings(model: &Pefg) -> Vec<Test> {
    let mut best: Vec<Option<(Reverse<u32>, usize, Test)>> = vec![None; model.symbols()];
    let offer = |best: &mut Vec<Option<_>>, opening: Test, count| {
        let known = &mut best[opening[opening.len() - 1] as usize];
        *known = known.take().into_iter().chain([(Reverse(count), opening.len(), opening)]).min();
    };
    for start in model.find(&[EDGE]).into_iter() {
        model.rows_below(start, &mut |row| {
            let may_win = best[row.event as usize].as_ref().is_none_or(|known| Reverse(row.count) <= known.0);
            if row.event != EDGE && may_win {
                offer(&mut best, [&row.history[1..], &[row.event]].concat(), row.count);
            }
        });
    }

    let mut earliest: Vec<usize> =
        best.iter().map(|known| if known.is_some() { 0 } else { usize::MAX }).collect();
    let late = || {
        let places =
            model.profiles().flat_map(|profile| (0..profile.len()).map(move |index| (profile, index)));
        places.filter(|&(_, index)| index >= model.history())
    };
    late().for_each(|(profile, index)| {
        let first = &mut earliest[profile[index] as usize];
        *first = index.min(*first);
    });
    let mut shortest: HashMap<&[Symbol], u32> = HashMap::default();
    for (profile, index) in late().filter(|&(profile, index)| earliest[profile[index] as usize] == index) {
        *shortest.entry(&profile[..=index]).or_default() += 1;
    }
    shortest.into_iter().for_each(|(opening, count)| offer(&mut best, opening.to_vec(), count));
    best.into_iter().map(|known| known.map(|(.., opening)| opening).unwrap_or_default()).collect()
}
