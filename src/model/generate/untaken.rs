//! Tests for the edges of the event-flow graph that no user took.

use super::Test;
use super::prerequisites::Ways;
use crate::model::{EDGE, FlowGraph, Pefg, Symbol};

const LONGEST_TEST: usize = 20;

/// Returns the graph's edges too. `symbols` has one for each of its events.
pub(super) fn tests(graph: &FlowGraph, symbols: &[Symbol], model: &Pefg) -> (Ways, Vec<Test>) {
    let mut ways = Ways(vec![Vec::new(); model.symbols() + symbols.len()]);
    for (from, event) in symbols.iter().zip(&graph.events) {
        ways.0[*from as usize].extend(event.edges.keys().map(|&to| symbols[to]));
        ways.0[EDGE as usize].extend(event.is_initial.then_some(from));
    }
    let is_untaken = |from: Symbol, to: &Symbol| model.count_of(&[from, *to]) == 0;
    let mut untaken: Vec<Vec<Symbol>> = (ways.0.iter().zip(0..))
        .map(|(onward, from)| onward.iter().rev().copied().filter(|to| is_untaken(from, to)).collect())
        .collect();
    let mut tests = Vec::new();
    loop {
        let mut test = Test::new();
        while test.len() < LONGEST_TEST {
            let here = test.last().copied().unwrap_or(EDGE);
            // An edge that leads on to another that is untaken saves a detour.
            let onward = &untaken[here as usize];
            let best = (0..onward.len()).max_by_key(|&index| untaken[onward[index] as usize].len());
            if let Some(index) = best {
                test.push(untaken[here as usize].remove(index));
                continue;
            }
            let way = ways.shortest(here, |_| true, |event| !untaken[event as usize].is_empty());
            match way.filter(|way| test.is_empty() || test.len() + way.len() < LONGEST_TEST) {
                Some(way) => test.extend(way),
                None => break,
            }
            test.extend(untaken[test[test.len() - 1] as usize].pop());
        }
        if test.is_empty() {
            return (ways, tests);
        }
        tests.push(test);
    }
}
