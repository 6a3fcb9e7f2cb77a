//! What a reader of the results needs to know of the program and the machine.

use std::time::{Instant, SystemTime};

use super::yardstick;
use crate::results::folder::{Machine, Program};

pub(super) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

pub(super) fn program() -> Program {
    let (commit, opt_level) = (env!("DOKUBENCH_COMMIT"), env!("DOKUBENCH_OPT_LEVEL"));
    Program {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        commit: Some(commit.to_owned()).filter(|commit| !commit.is_empty()),
        compiler: env!("DOKUBENCH_COMPILER").to_owned(),
        target: env!("DOKUBENCH_TARGET").to_owned(),
        flags: format!("opt-level={opt_level} {}", env!("DOKUBENCH_RUSTFLAGS")).trim_end().to_owned(),
        debug: cfg!(debug_assertions) || !matches!(opt_level, "2" | "3"),
    }
}

pub(super) fn machine(pool: &rayon::ThreadPool) -> Machine {
    let alone = yardstick::typical();
    let start_line = std::sync::Barrier::new(pool.current_num_threads());
    let mut together = pool.broadcast(|_| {
        start_line.wait();
        yardstick::typical()
    });
    together.sort_unstable();
    let system = sysinfo::System::new_with_specifics(
        sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing()),
    );
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    Machine {
        cpu: format!("{}{}", brand.unwrap_or(std::env::consts::ARCH), generation().unwrap_or_default()),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        os: sysinfo::System::long_os_version().unwrap_or_else(|| std::env::consts::OS.to_owned()),
        simd: crate::algorithms::simd::fastest_backend().to_owned(),
        clock_ns: clock_cost_ns(),
        load: cfg!(unix).then(|| sysinfo::System::load_average().one),
        reference_alone_ns: alone,
        reference_together_ns: together[together.len() / 2],
    }
}

/// Virtual machines give different generations of a CPU one name; Linux tells them apart.
fn generation() -> Option<String> {
    let description = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name: &str| {
        let mut fields = description.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    Some(format!(" (family {}, model {})", field("cpu family")?, field("model")?))
}

fn clock_cost_ns() -> u64 {
    const READINGS: u32 = 100;
    let burst = |_| {
        let start = Instant::now();
        ((0..READINGS).fold(start, |_, _| std::hint::black_box(Instant::now())) - start) / READINGS
    };
    (0..20).map(burst).min().unwrap_or_default().as_nanos() as u64
}
