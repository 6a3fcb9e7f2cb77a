use std::collections::VecDeque;

use super::*;
use crate::base::limit::Limit;
use crate::results::folder::{GroupInfo, RunSettings, Shard, SolverInfo};

/// Two groups; solver 0 is batched, and solver 1 is the slow one.
fn manifest(budget: Option<Duration>, shard: Option<Shard>) -> Manifest {
    let group =
        |dataset: &str, puzzles| GroupInfo { dataset: dataset.into(), puzzles, ..GroupInfo::default() };
    Manifest {
        settings: RunSettings { repeats: 2, budget: Limit(budget), shard, ..RunSettings::default() },
        groups: vec![group("a", 5000), group("b", 37)],
        solvers: [true, false, false].map(|batched| SolverInfo { batched, ..SolverInfo::default() }).into(),
        ..Manifest::default()
    }
}

/// The turns of a schedule on pretend threads, where each solver takes so long for a puzzle.
fn turns(mut schedule: Schedule<'_>, threads: usize, pace: [Duration; 3]) -> Vec<Turn> {
    let (mut all, mut under_way) = (Vec::new(), VecDeque::new());
    loop {
        match if under_way.len() < threads { schedule.next(u64::MAX) } else { Next::Wait } {
            Next::Turn(turn) => {
                all.push(turn.clone());
                under_way.push_back(turn);
            }
            Next::Wait => {
                let turn = under_way.pop_front().expect("waiting for nothing");
                let time = pace[turn.chunks[0].solver] * turn.places.len() as u32;
                schedule.complete(&turn, time, Duration::ZERO, false);
            }
            Next::Finished => return all,
        }
    }
}

/// The chunks as they would be stored, where the slow solver takes a second a puzzle.
fn drain(schedule: Schedule<'_>, threads: usize) -> Vec<Chunk> {
    let pace = [1, 1_000_000_000, 50_000].map(Duration::from_nanos);
    let mut parts = Vec::from_iter(turns(schedule, threads, pace).iter().flat_map(Turn::parts));
    parts.sort_by_key(|part| (part.serial, part.offset));
    let whole = |parts: &[Chunk]| {
        assert!(parts.windows(2).all(|pair| pair[0].end() == pair[1].offset));
        let puzzles = parts.iter().map(|part| part.puzzles).sum();
        Chunk { puzzles, wall_ns: (pace[parts[0].solver] * puzzles).as_nanos() as u64, ..parts[0] }
    };
    parts.chunk_by(|a, b| a.serial == b.serial).map(whole).collect()
}

fn offsets(chunks: &[Chunk], group: usize, solver: usize, repeat: u32) -> Vec<u32> {
    let ours =
        chunks.iter().filter(|chunk| (chunk.group, chunk.solver, chunk.repeat) == (group, solver, repeat));
    ours.flat_map(|chunk| chunk.offset..chunk.offset + chunk.puzzles).collect()
}

#[test]
fn every_puzzle_is_attempted_once_a_round_and_shards_add_up_to_the_whole() {
    let whole = drain(Schedule::new(&manifest(None, None)), 1);
    for (solver, repeat) in [(0, 1), (1, 2), (2, 1)] {
        assert_eq!(offsets(&whole, 0, solver, repeat), Vec::from_iter(0..5000));
        assert_eq!(offsets(&whole, 1, solver, repeat), Vec::from_iter(0..37));
    }
    let part = |index| drain(Schedule::new(&manifest(None, Some(Shard { index, count: 3 }))), 4);
    let mut parts: Vec<Chunk> = (1..=3).flat_map(part).collect();
    parts.sort_by_key(|chunk| chunk.serial);
    assert_eq!(parts, whole);
}

#[test]
fn a_budget_leaves_the_same_prefix_in_every_round_on_any_thread_count() {
    let manifest = manifest(Some(Duration::from_secs(200)), None);
    for threads in [1, 2, 64] {
        let chunks = drain(Schedule::new(&manifest), threads);
        // Each round may take 100 s, and the chunk that crosses that line ends at 104.
        assert_eq!(offsets(&chunks, 0, 1, 1), Vec::from_iter(0..104));
        assert_eq!(offsets(&chunks, 0, 1, 2), Vec::from_iter(0..104));
        assert_eq!(offsets(&chunks, 0, 2, 2).len(), 5000);
    }
}

#[test]
fn resuming_anywhere_gives_the_rest_of_the_chunks() {
    let manifest = manifest(Some(Duration::from_secs(200)), Some(Shard { index: 2, count: 2 }));
    let whole = drain(Schedule::new(&manifest), 1);
    for stop in 0..=whole.len() {
        let mut schedule = Schedule::new(&manifest);
        whole[..stop].iter().for_each(|chunk| schedule.replay(chunk));
        assert_eq!(drain(schedule, 2), whole[stop..]);
    }
}

#[test]
fn twins_take_short_turns_on_the_same_puzzles_and_lead_alike() {
    for (micros, longest) in [(1, 256), (100, 16)] {
        let manifest = manifest(None, None);
        let mut turns = turns(Schedule::new(&manifest), 1, [Duration::from_micros(micros); 3]);
        turns.retain(|turn| turn.chunks[0].solver > 0 && turn.chunks[0].group == 0);
        assert_eq!(turns.iter().map(|turn| turn.places.len()).max(), Some(longest));
        let (mut leads, pairs) = ([0; 3], turns.as_chunks::<2>().0);
        for [leader, follower] in pairs {
            assert!(leader.places == follower.places && leader.chunks[0].solver != follower.chunks[0].solver);
            leads[leader.chunks[0].solver] += leader.places.len();
        }
        assert!(leads[1].abs_diff(leads[2]) < 1000, "{leads:?}");
    }
}
