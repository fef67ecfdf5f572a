//! Spares the stubs that cost nothing. The solver is quicker without those arcs, so they come last.

use super::{
    clock::Clock,
    network::{Arc, Network, places},
};

const ARCS_PER_LOOK: usize = 64;

/// Reorders so that no arc that held is broken, and a broken `free` arc would close a cycle with those that hold.
pub(super) fn spare(network: &Network, free: &[Arc], order: &mut [usize], clock: Clock) {
    let before = places(order);
    let mut all = network.filtered(|arc| before[arc.to] < before[arc.from]);
    let costly = all.arcs.len();
    all.arcs.extend(free);
    // Arcs that are on no cycle all hold once the components are in order.
    let components = all.components();
    order.sort_by_key(|&node| components.start_of(node));
    let mut places = places(order);
    let mut is_held: Vec<_> =
        all.arcs.iter().map(|arc| places[arc.to] < places[arc.from]).collect();

    let outgoing = all.arcs_by(|arc| arc.from);
    let (mut seen_by, mut stack, mut staying) =
        (vec![usize::MAX; order.len()], Vec::new(), Vec::new());
    'arcs: for (index, &Arc { from, to, .. }) in all.arcs.iter().enumerate().skip(costly) {
        if index % ARCS_PER_LOOK == 0 && clock.is_up() {
            return;
        } else if places[from] < places[to] {
            // `to` has to go before `from`, with all that it needs from between them.
            let window = places[from]..=places[to];
            stack.clear();
            stack.push(to);
            seen_by[to] = index;
            while let Some(node) = stack.pop() {
                for next in outgoing
                    .of(node)
                    .iter()
                    .filter(|&&arc| is_held[arc])
                    .map(|&arc| all.arcs[arc].to)
                {
                    if next == from {
                        continue 'arcs;
                    } else if window.contains(&places[next])
                        && std::mem::replace(&mut seen_by[next], index) != index
                    {
                        stack.push(next);
                    }
                }
            }
            staying.clear();
            for &node in &order[window.clone()] {
                if seen_by[node] == index { &mut stack } else { &mut staying }.push(node);
            }
            for (place, &node) in window.zip(stack.iter().chain(&staying)) {
                (order[place], places[node]) = (node, place);
            }
        }
        is_held[index] = true;
    }
}
