//! Models usage profiles, asks the model, and generates a suite.
//!
//!     cargo run --example usage_suite [PROFILES...]

use gallivant::model::{DEFAULT_HISTORY, EDGE, Profiles, Recipe, Usage};
use gallivant::workflow::Modelling;

const SITTINGS: [&str; 4] =
    ["new type save quit", "open type type save quit", "open print quit", "new type quit"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let usage = if paths.is_empty() {
        Usage::new(Profiles::from_names(SITTINGS.map(str::split_whitespace)), DEFAULT_HISTORY)
    } else {
        Modelling::of(paths).execute()?
    };

    for row in usage.model.likeliest_after(usage.model.longest_known(&[EDGE])).iter().take(3) {
        println!("{:.0}% begin with {}", 100.0 * row.probability(), usage.profiles.name(row.event));
    }

    let suite =
        usage.generate(&Recipe { max_steps: Some(usage.profiles.steps() / 2), ..Recipe::default() })?;
    suite.lines().take(10).for_each(|test| println!("{test}"));
    println!("{} steps cover {}", suite.steps(), suite.coverage);
    Ok(())
}
