//! The hidden command by which `--library` starts its host processes.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::exit::Exit;
use crate::base::error::{Context, Result};
use crate::harness::external::serve_library;

#[derive(clap::Args)]
pub(super) struct Args {
    path: PathBuf,
    symbol: String,
    configuration: u32,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (input, output) = private_streams().context("cannot take over the standard streams")?;
        serve_library(&self.path, &self.symbol, self.configuration, input, output).map(|()| Exit::Done)
    }
}

/// Copies of standard input and output, which the library then finds empty and discarded.
#[cfg(unix)]
fn private_streams() -> io::Result<(impl Read, impl Write)> {
    use std::fs::File;
    use std::os::fd::AsFd;
    let streams = (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nothing)?;
    rustix::stdio::dup2_stdout(&nothing)?;
    Ok((File::from(streams.0), File::from(streams.1)))
}

#[cfg(not(unix))]
fn private_streams() -> io::Result<(impl Read, impl Write)> {
    Ok((io::stdin(), io::stdout()))
}
