//! Reading an input for a tool that works on one block of puzzles at a time.

use std::time::{Duration, Instant};

use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::formats::{Block, ReadOptions, Source};

/// A puzzle takes from nanoseconds to seconds, so blocks are sized to last about this long.
const BLOCK_TIME: Duration = Duration::from_millis(250);
const FEWEST_PER_THREAD: usize = 32;
const MOST_PER_THREAD: usize = 2048;

/// Hands `work` each block, with progress and cancellation. Then it notes what was read.
pub(crate) fn for_each_block(
    input: &Source,
    reading: &ReadOptions,
    control: &Control,
    mut work: impl FnMut(&Block) -> Result<()>,
) -> Result<()> {
    let (mut reader, name, threads) = (input.open(reading)?, input.name(), control.thread_count());
    let (mut per_thread, mut puzzles) = (FEWEST_PER_THREAD, 0);
    loop {
        control.check_cancelled()?;
        reader.set_block_size(per_thread.saturating_mul(threads));
        let Some(block) = reader.next().transpose()? else { break };
        let start = Instant::now();
        work(&block)?;
        per_thread = if start.elapsed() < BLOCK_TIME { per_thread * 2 } else { per_thread / 2 };
        per_thread = per_thread.clamp(FEWEST_PER_THREAD, MOST_PER_THREAD);
        puzzles += block.puzzles().len() as u64;
        let share = reader.progress().map_or(0.0, |(done, total)| done as f64 / total.max(1) as f64);
        control.progress(&format!("{name}: {}", counted(puzzles, "puzzle")), share);
        reader.reuse(block);
    }
    control.note(reader.summary());
    Ok(())
}
