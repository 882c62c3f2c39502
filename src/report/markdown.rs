//! A finding as a bug report.

use std::fmt::Write;

use super::{Facts, reliability};
use crate::finding::Finding;
use crate::ui::{printable, shorten};

pub(super) fn bug_report(facts: &Facts, finding: &Finding) -> String {
    let fault = &finding.fault;
    let mut text = format!("## {}: {}\n\n", inline(&fault.kind), inline(&shorten(&fault.message, 160)));
    let _ = writeln!(
        text,
        "Severity {}, {}. Finding {}.\n\n### Steps\n",
        fault.severity,
        reliability(finding),
        fault.id
    );
    let _ = writeln!(text, "1. Start {}", inline(&facts.application()));
    for (number, step) in (2..).zip(&finding.steps) {
        let _ = writeln!(text, "{number}. {}", inline(&step.to_string()));
    }
    if !finding.delay.is_zero() {
        let _ = writeln!(text, "{}. Wait up to {} s", finding.steps.len() + 2, finding.delay.as_secs() + 1);
    }
    let result = if fault.detail.contains(&fault.message) {
        fault.detail.clone()
    } else {
        format!("{}\n{}", fault.message, fault.detail)
    };
    let _ = write!(
        text,
        "\n### Result\n\n{}\n### Replay\n\n{}",
        block(&result),
        block(&facts.replay_command(finding))
    );
    text
}

/// Text that stays text within a line. `@` and `#` would mention people and issues.
fn inline(text: &str) -> String {
    let mut plain = String::new();
    for character in printable(text).chars() {
        match character {
            '\n' | '\t' => plain.push(' '),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '|' | '~' | '&' | '$' | '@' => {
                plain.extend(['\\', character])
            }
            _ => plain.push(character),
        }
    }
    plain
}

/// A code block whose fence is longer than any in the text.
fn block(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{}\n{fence}\n", printable(text.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_applications_text_cannot_become_markup() {
        assert_eq!(inline("<img src=x>\n# [a](b) @me"), r"\<img src=x\> \# \[a\](b) \@me");
        assert_eq!(block("a\n```\nb"), "````\na\n```\nb\n````\n");
    }
}
