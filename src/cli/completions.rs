use clap::CommandFactory;

use super::{Cli, Console};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gallivant completions bash > ~/.local/share/bash-completion/completions/gallivant"
)]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gallivant", &mut script);
        console.emit(|out| out.write_all(&script))?;
        Ok(0)
    }
}
