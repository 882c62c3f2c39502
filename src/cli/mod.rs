//! The command line: flags in, progress and exit status out.

mod api;
mod app;
mod carry;
mod check;
mod completions;
mod console;
mod doctor;
mod generate;
mod init;
mod judge;
mod merge;
mod model;
mod profiles;
mod record;
mod replay;
mod report;
mod rip;
mod run;
mod spy;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use gallivant::driver::Cancel;

use console::Console;

/// The job could not be done.
const TROUBLE: u8 = 2;

/// Tests GUI applications without test scripts.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  gallivant run -- mousepad\n  gallivant run --url http://localhost:3000\n\nExit status: 0 no fault, 1 a fault found or reproduced, 2 the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Replay(replay::Args),
    Init(init::Args),
    Spy(spy::Args),
    Check(check::Args),
    Judge(judge::Args),
    Report(report::Args),
    Merge(merge::Args),
    Record(record::Args),
    Rip(rip::Args),
    Model(model::Args),
    Generate(generate::Args),
    Carry(carry::Args),
    Api(api::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    let (command, console) = (Cli::parse().command, Console::open());
    let status = match command {
        Command::Run(args) => args.execute(&console),
        Command::Replay(args) => args.execute(&console),
        Command::Init(args) => args.execute(&console),
        Command::Spy(args) => args.execute(&console),
        Command::Check(args) => args.execute(&console),
        Command::Judge(args) => args.execute(&console),
        Command::Report(args) => args.execute(&console),
        Command::Model(args) => args.execute(&console),
        Command::Generate(args) => args.execute(&console),
        Command::Merge(args) => args.execute(&console),
        Command::Record(args) => args.execute(&console),
        Command::Rip(args) => args.execute(&console),
        Command::Carry(args) => args.execute(&console),
        Command::Completions(args) => args.execute(&console),
        Command::Api(args) => args.execute(&console),
        Command::Doctor(args) => args.execute(&console),
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        console.error(&error);
        TROUBLE
    }))
}

/// Two flags. The first Ctrl-C sets the first; a second one, SIGTERM and SIGHUP set both.
fn on_signals() -> anyhow::Result<(Cancel, Cancel)> {
    let second = Cancel::default();
    let first = second.child();
    let [is_interrupted, is_ended] = [(); 2].map(|()| Arc::<AtomicBool>::default());
    signal_hook::flag::register(signal_hook::consts::SIGINT, is_interrupted.clone())?;
    for signal in gallivant::sandbox::END_SIGNALS {
        signal_hook::flag::register(signal, is_ended.clone())?;
    }
    let flags = (first.clone(), second.clone());
    // Not every platform can wait for a signal.
    std::thread::spawn(move || {
        while !second.is_cancelled() {
            std::thread::sleep(Duration::from_millis(20));
            if is_ended.load(Relaxed) {
                second.cancel();
            } else if is_interrupted.swap(false, Relaxed) {
                if first.is_cancelled() { second.cancel() } else { first.cancel() }
            }
        }
    });
    Ok(flags)
}

/// Parses one of an enum's names, and lets `--help` list them.
fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}
