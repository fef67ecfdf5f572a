//! One pass of the rules that shrink a network and keep its best orders.

use crate::order::network::{Arc, Network, places};

/// What is left of two equal weights after subtracting.
const ROUNDING: f64 = 1e-11;
/// The closure of the unbreakable arcs takes a bit for each pair of nodes.
const MAX_CLOSED_NODES: usize = 16_384;

pub(super) struct Reduction {
    pub kernel: Network,
    /// For each node, a node of the kernel and where it stands beside that.
    spots: Vec<(usize, Side)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    At,
    After,
}

/// A node's arcs in one direction.
#[derive(Clone, Copy, Default)]
struct Fan {
    arcs: usize,
    weight: f64,
    last_neighbour: usize,
}

impl Reduction {
    pub fn of(network: &Network) -> Self {
        let arcs = one_arc_a_pair(without_settled_arcs(network));
        let mut spots = spots(network.nodes, &arcs);
        let (mut numbers, mut nodes) = (vec![0; network.nodes], 0);
        for (number, _) in numbers.iter_mut().zip(&spots).filter(|(_, spot)| spot.1 == Side::At) {
            (*number, nodes) = (nodes, nodes + 1);
        }
        for (host, _) in &mut spots {
            *host = numbers[*host];
        }
        let moved =
            arcs.into_iter().map(|arc| Arc { from: spots[arc.from].0, to: spots[arc.to].0, ..arc });
        Self {
            kernel: Network { nodes, arcs: moved.filter(|arc| arc.from != arc.to).collect() },
            spots,
        }
    }

    /// The order of the network for an order of the kernel.
    pub fn expand(&self, order: &[usize]) -> Vec<usize> {
        let (places, mut all) = (places(order), (0..self.spots.len()).collect::<Vec<_>>());
        all.sort_by_key(|&node| (places[self.spots[node].0], self.spots[node].1));
        all
    }
}

/// Where unbreakable arcs lead from one node to another, every order treats an arc between the two alike.
fn without_settled_arcs(network: &Network) -> Vec<Arc> {
    let fixed = network.filtered(Arc::is_unbreakable);
    if fixed.arcs.is_empty() || network.nodes > MAX_CLOSED_NODES {
        return network.arcs.clone();
    }
    let (words, outgoing) = (network.nodes.div_ceil(64), fixed.arcs_by(|arc| arc.from));
    let mut reach = vec![0_u64; words * network.nodes];
    for node in fixed.components().order {
        for to in outgoing.of(node).iter().map(|&arc| fixed.arcs[arc].to) {
            reach[node * words + to / 64] |= 1 << (to % 64);
            for word in 0..words {
                reach[node * words + word] |= reach[to * words + word];
            }
        }
    }
    let leads = |from: usize, to: usize| reach[from * words + to / 64] >> (to % 64) & 1 == 1;
    network
        .filtered(|arc| {
            arc.is_unbreakable() || !leads(arc.from, arc.to) && !leads(arc.to, arc.from)
        })
        .arcs
}

/// Every order breaks one of two opposite arcs, so only their difference matters.
fn one_arc_a_pair(mut arcs: Vec<Arc>) -> Vec<Arc> {
    let pair = |arc: &Arc| (arc.from.min(arc.to) as u64) << 32 | arc.from.max(arc.to) as u64;
    arcs.sort_unstable_by_key(pair);
    let net = |between: &[Arc]| {
        let Arc { from, to, .. } = between[0];
        let weight: f64 =
            between.iter().map(|arc| if arc.from == from { arc.weight } else { -arc.weight }).sum();
        let (from, to) = if weight > 0.0 { (from, to) } else { (to, from) };
        (weight.abs() > ROUNDING).then_some(Arc { from, to, weight: weight.abs() })
    };
    arcs.chunk_by(|a, b| pair(a) == pair(b)).filter_map(net).collect()
}

/// A node with one arc on one side, which outweighs all those on its other side, loses nothing by
/// standing right beside that neighbour. The two then move as one.
fn spots(nodes: usize, arcs: &[Arc]) -> Vec<(usize, Side)> {
    let mut fans = vec![[Fan::default(); 2]; nodes];
    for arc in arcs {
        for (direction, node, last_neighbour) in [(0, arc.to, arc.from), (1, arc.from, arc.to)] {
            let fan = &mut fans[node][direction];
            *fan = Fan { arcs: fan.arcs + 1, weight: fan.weight + arc.weight, last_neighbour };
        }
    }
    let (mut spots, mut is_host) =
        ((0..nodes).map(|node| (node, Side::At)).collect::<Vec<_>>(), vec![false; nodes]);
    for (node, [incoming, outgoing]) in fans.into_iter().enumerate() {
        for (lone, other, side) in
            [(incoming, outgoing, Side::Before), (outgoing, incoming, Side::After)]
        {
            let host = lone.last_neighbour;
            if lone.arcs == 1
                && lone.weight >= other.weight
                && !is_host[node]
                && spots[host].1 == Side::At
            {
                (spots[node], is_host[host]) = ((host, side), true);
                break;
            }
        }
    }
    spots
}
