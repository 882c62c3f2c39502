//! The ways to make a sequence shorter and plainer. They know nothing of applications.

use std::collections::HashSet;

use crate::ui::{StateId, Step, Text, Verb};

/// A short replay costs little more than a start, so these many last steps are tried before a long sequence.
const TAILS: [usize; 2] = [5, 20];

/// Tells whether a candidate still shows the fault.
pub(super) type Test<'a, E> = &'a mut dyn FnMut(&[Step]) -> Result<bool, E>;

/// Guesses at the steps that matter, likeliest first. The way to each is left to be supplied.
pub(super) fn guesses(steps: &[Step]) -> Vec<Vec<Step>> {
    let Some(last) = steps.last() else { return Vec::new() };
    let (earlier, ending) =
        steps.split_at(steps.len() - last.trial.as_ref().map_or(1, |trial| trial.step.min(steps.len())));
    let mut fields = HashSet::new();
    let is_final_value = |step: &&Step| {
        step.event.verb == Verb::Type
            && step.event.window == last.event.window
            && fields.insert(step.event.clone())
    };
    let mut filled_in: Vec<Step> = earlier.iter().rev().filter(is_final_value).cloned().collect();
    filled_in.reverse();
    filled_in.extend_from_slice(ending);
    let mut guesses = vec![ending.to_vec(), filled_in];
    let tails = TAILS.into_iter().filter(|length| 3 * length <= steps.len());
    guesses.extend(tails.map(|length| steps[steps.len() - length..].to_vec()));
    guesses.dedup();
    guesses.retain(|guess| guess.len() < steps.len());
    guesses
}

/// Leaves out each stretch that comes back to where it began. `states` has the state before each step.
pub(super) fn without_loops(steps: &[Step], states: &[StateId]) -> Vec<Step> {
    let (mut kept, mut at) = (Vec::new(), 0);
    while at < steps.len() {
        at = states.iter().rposition(|&state| state == states[at]).unwrap_or(at);
        kept.push(steps[at].clone());
        at += 1;
    }
    kept
}

/// Removes ever smaller stretches, down to single steps. The last `pinned` steps stay.
pub(super) fn remove_stretches<E>(steps: &mut Vec<Step>, pinned: usize, test: Test<E>) -> Result<(), E> {
    let mut size = steps.len().saturating_sub(pinned);
    while size > 0 {
        size = if size == 1 { 1 } else { size.div_ceil(2) };
        remove_each(steps, size, size, pinned, test)?;
        size = if size == 1 { 0 } else { size.min(steps.len().saturating_sub(pinned)) };
    }
    Ok(())
}

/// Tries to remove `size` steps at every `stride`th place. Tells whether any went.
pub(super) fn remove_each<E>(
    steps: &mut Vec<Step>,
    size: usize,
    stride: usize,
    pinned: usize,
    test: Test<E>,
) -> Result<bool, E> {
    let (mut start, before) = (0, steps.len());
    while start + pinned < steps.len() {
        let end = (start + size).min(steps.len() - pinned);
        let candidate = [&steps[..start], &steps[end..]].concat();
        if test(&candidate)? {
            *steps = candidate;
        } else {
            start += stride;
        }
    }
    Ok(steps.len() < before)
}

/// Replaces each typed text by the plainest that will do.
pub(super) fn simplify_texts<E>(steps: &mut [Step], test: Test<E>) -> Result<(), E> {
    for index in 0..steps.len() {
        let Some(text) =
            steps[index].text.clone().filter(|text| !text.secret && steps[index].trial.is_none())
        else {
            continue;
        };
        let mut attempt = |value: &str| {
            let before = steps[index].text.replace(Text {
                value: value.to_owned(),
                class: text.class.filter(|_| value.len() > 2),
                secret: false,
            });
            test(steps)
                .inspect(|&shows| steps[index].text = if shows { steps[index].text.take() } else { before })
        };
        let mut value = &*text.value;
        let plainest =
            if value.parse::<f64>().is_ok() { if value.starts_with('-') { "-1" } else { "1" } } else { "a" };
        if value.len() <= 2 || attempt(plainest)? {
            continue;
        }
        while value.len() > 16 && attempt(&value[..value.floor_char_boundary(value.len() / 2)])? {
            value = &value[..value.floor_char_boundary(value.len() / 2)];
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;
    use crate::ui::Event;

    fn steps(names: &str) -> Vec<Step> {
        let step = |name: char| Step {
            event: Event { window: "main".into(), widget: name.to_string().into(), verb: Verb::Click },
            label: name.to_string(),
            pick: None,
            text: None,
            at: None,
            drop: None,
            trial: None,
        };
        names.chars().map(step).collect()
    }

    fn names(steps: &[Step]) -> String {
        steps.iter().map(|step| &*step.label).collect()
    }

    #[test]
    fn two_steps_that_matter_are_found_among_a_hundred_in_few_tries() {
        let (mut sequence, mut tries) =
            (steps(&format!("{}a{}b{}z", "x".repeat(17), "x".repeat(50), "x".repeat(30))), 0);
        let mut test = |candidate: &[Step]| {
            tries += 1;
            Ok::<_, Infallible>(names(candidate).replace('x', "") == "abz")
        };
        remove_stretches(&mut sequence, 1, &mut test).unwrap();
        assert_eq!(names(&sequence), "abz");
        assert!(tries <= 30, "{tries} tries");
    }

    #[test]
    fn loops_are_cut_and_the_last_step_stays() {
        assert_eq!(names(&without_loops(&steps("abcdef"), &[1, 2, 1, 3, 3, 4].map(StateId))), "cef");
    }

    #[test]
    fn a_text_is_cut_to_near_what_the_fault_needs() {
        let mut sequence = steps("ab");
        sequence.iter_mut().for_each(|step| step.text = Some(Text::literal("é".repeat(2000))));
        let length = |step: &Step| step.text.as_ref().unwrap().value.chars().count();
        simplify_texts(&mut sequence, &mut |candidate: &[Step]| {
            Ok::<_, Infallible>(length(&candidate[1]) > 100)
        })
        .unwrap();
        assert_eq!((length(&sequence[0]), length(&sequence[1])), (1, 125));
    }
}
