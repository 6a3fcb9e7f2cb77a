//! The Rust side of `benches/python.py`: for each line of input, it times one round and prints nanoseconds a puzzle.

use std::hint::black_box;
use std::time::Instant;

use dokubench::tools::batch;
use dokubench::{Control, Dataset, Grade};

fn main() -> dokubench::Result<()> {
    let (easy, control) = (Dataset::open(Grade::Easy.to_string())?, Control::default().threads(1));
    let easy = easy.batches().next().expect("a dataset has puzzles");
    let cells = batch::scramble(easy, 1_000_000 / easy.len(), 1, &control)?;
    let puzzles = dokubench::Batch::from_cells(easy.shape(), &cells)?;
    for _ in std::io::stdin().lines() {
        let time = |size: usize, count: usize| {
            let start = Instant::now();
            for part in puzzles.chunks(size).take(count / size) {
                black_box(batch::solve(part, &control)?);
            }
            Ok::<_, dokubench::Error>(start.elapsed().as_nanos() as f64 / count as f64)
        };
        println!("{} {}", time(puzzles.len(), puzzles.len())?, time(1, 50_000)?);
    }
    Ok(())
}
