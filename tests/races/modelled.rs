//! The store's races, with `shuttle` choosing the schedules. This is a module of the library's own
//! tests: `RUSTFLAGS="--cfg irattr_shuttle" cargo test --lib races`.

#[path = "scenarios.rs"]
mod scenarios;

use shuttle::scheduler::{PctScheduler, RandomScheduler};
use shuttle::sync::Barrier;
use shuttle::thread;

use crate as irattr;

const DEATHS_BEFORE_KEEPING: u32 = 1;

/// Runs `race` under about `runs` schedules, the same ones every time. `IRATTR_SCHEDULES_PERCENT`
/// scales their number.
fn explore(runs: usize, race: fn()) {
    let percent = std::env::var("IRATTR_SCHEDULES_PERCENT").map_or(100, |it| it.parse().unwrap());
    let runs = runs * percent / 100;
    let mut config = shuttle::Config::new();
    config.stack_size = 1 << 18;
    config.failure_persistence = shuttle::FailurePersistence::Print;
    shuttle::Runner::new(RandomScheduler::new_from_seed(1, runs / 2), config.clone()).run(race);
    shuttle::Runner::new(PctScheduler::new_from_seed(2, 3, runs / 2), config).run(race);
}

fn lists_with_kept(ctx: &irattr::Context) -> Option<usize> {
    Some(ctx.list_count())
}
