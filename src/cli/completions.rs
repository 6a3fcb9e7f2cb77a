//! `dokubench completions`.

use std::io::{self, Write};

use super::exit::Exit;
use crate::base::error::Result;

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench completions bash > ~/.local/share/bash-completion/completions/dokubench
  dokubench completions fish > ~/.config/fish/completions/dokubench.fish
  source <(dokubench completions zsh)")]
pub(super) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub(super) fn run(self, mut command: clap::Command) -> Result<Exit> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "dokubench", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Exit::Done)
    }
}
