//! The cheapest order of a network, which is a minimum feedback arc set.
//!
//! Splitting and reducing leave small kernels. Each is solved by covering its cycles, and annealed
//! meanwhile if that takes long. A proven order never comes from the annealing, so it is always the same.

mod anneal;
mod cover;
mod cycles;
mod reduce;

use std::{
    ops::ControlFlow,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use self::{cover::Cover, reduce::Reduction};
use super::{clock::Clock, network::Network};

/// Nearly all real kernels are proven within this, and need no second thread.
const HEAD_START: Duration = Duration::from_millis(100);
const HEAD_START_ARCS: usize = 5000;
/// A pass that takes out less than this share of the arcs is the last.
const WORTHWHILE: f64 = 0.03;
/// A kernel may use the time left divided by those that wait, but by no more than this.
const MOST_SHARES: usize = 4;

#[derive(Debug)]
pub(super) struct Solution {
    pub order: Vec<usize>,
    /// No order is cheaper by more than this.
    pub gap: f64,
}

pub(super) fn solve(network: &Network, clock: Clock, seed: u64) -> Solution {
    by_components(network, clock, |component, clock| {
        let reduction = Reduction::of(component);
        let kernel = &reduction.kernel;
        let solution =
            if kernel.arcs.len() as f64 <= (1.0 - WORTHWHILE) * component.arcs.len() as f64 {
                solve(kernel, clock, seed)
            } else {
                by_components(kernel, clock, |kernel, clock| search(kernel, clock, seed))
            };
        Solution { order: reduction.expand(&solution.order), ..solution }
    })
}

fn by_components(
    network: &Network,
    clock: Clock,
    solve: impl Fn(&Network, Clock) -> Solution,
) -> Solution {
    let components = network.components();
    let mut parts = components.split(network);
    // The smallest go first, and leave their time to the others.
    parts.sort_by_key(|(_, part)| std::cmp::Reverse(part.arcs.len()));
    let mut whole = Solution { order: components.order, gap: 0.0 };
    while let Some((start, part)) = parts.pop() {
        let shares = (parts.len() + 1).min(MOST_SHARES) as u32;
        let Solution { order, gap } = solve(&part, clock.at_most(clock.left() / shares));
        let nodes: Vec<_> = order.into_iter().map(|node| whole.order[start + node]).collect();
        whole.order[start..start + part.nodes].copy_from_slice(&nodes);
        whole.gap += gap;
    }
    whole
}

fn search(kernel: &Network, clock: Clock, seed: u64) -> Solution {
    let head_start = clock.at_most(HEAD_START.min(clock.left() / 4));
    if kernel.arcs.len() <= HEAD_START_ARCS
        && let Some(order) = Cover::new(kernel).solve(head_start, |_| ())
    {
        return Solution { order, gap: 0.0 };
    }
    let findings = cover_aside(kernel.clone(), clock.left());
    let annealed = anneal::best_order(kernel, clock, seed, || findings.order.get().is_some());
    if let Some(order) = findings.order.get() {
        return Solution { order: order.clone(), gap: 0.0 };
    }
    let bound = f64::from_bits(findings.bound.load(Relaxed));
    // Never quite zero, since this order depends on the time that there was.
    Solution { gap: (kernel.cost(&annealed) - bound).max(f64::MIN_POSITIVE), order: annealed }
}

#[derive(Default)]
struct Findings {
    /// The bits of a float, which order as it does.
    bound: AtomicU64,
    order: OnceLock<Vec<usize>>,
}

/// One step on a large programme can take a second, so nobody waits for this thread. It stops soon
/// after the findings are dropped.
fn cover_aside(kernel: Network, time: Duration) -> Arc<Findings> {
    let findings = Arc::<Findings>::default();
    let shared = findings.clone();
    if !time.is_zero() {
        std::thread::spawn(move || {
            let watcher = |_| {
                if Arc::strong_count(&shared) > 1 {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            let raise = |bound: f64| _ = shared.bound.fetch_max(bound.to_bits(), Relaxed);
            if let Some(order) =
                Cover::new(&kernel).solve(Clock::new(Instant::now(), time, &watcher), raise)
            {
                shared.order.get_or_init(|| order);
            }
        });
    }
    findings
}
