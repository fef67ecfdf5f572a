//! Merges runs into communities by the Louvain method.
//!
//! A community of `n` out of `N` cases costs `γ · n · √(n/N)` against the link weight inside it.
//! Modularity, which graph libraries offer, charges `n²/N`. That pushes communities to one size,
//! and real modules differ a hundredfold.

use std::collections::VecDeque;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{
    groups::members,
    neighbours::{Link, Neighbours},
    rhythm::{LAGS, Rhythm},
};
use crate::cluster::accumulator::Accumulator;

/// The weight of a link to the next case in time, where order is perfect. Text links sum to 1.
const TIME_LINK: f32 = 0.43;
/// Gains below this are rounding, and following them could go on for ever.
const LEAST_GAIN: f32 = 1e-4;
const VISITS_PER_NODE: usize = 30;

/// Each case's community, counted from 0. `project_size` includes the stored cases.
pub(super) fn find(
    neighbours: &Neighbours,
    rhythm: &Rhythm,
    runs: &[u32],
    project_size: usize,
) -> Vec<u32> {
    let time_links = |case: usize| {
        let lags = LAGS.into_iter().zip(rhythm.strengths);
        lags.filter(move |&(lag, strength)| lag <= case && strength > 0.0).map(
            move |(lag, strength)| {
                let bond = rhythm.bonds[case + 1 - lag..=case].iter().copied().fold(1.0, f32::min);
                ((case - lag) as u32, TIME_LINK * strength * bond / (lag as f32).sqrt())
            },
        )
    };
    let links = |case| neighbours.of(case).iter().copied().chain(time_links(case));
    let graph = Graph::of_groups(runs, |_| 1.0, links);

    // Order adds links and makes runs hang together, so it takes a higher price to keep them apart.
    let resolution = 0.85 + 0.35 * rhythm.short_range() + 0.6 * rhythm.long_range();
    let scale = resolution / (project_size as f32).sqrt();
    let communities = graph.communities(&|size| scale * size * size.sqrt());
    runs.iter().map(|&run| communities[run as usize]).collect()
}

/// Undirected: each link is listed at both its ends.
struct Graph {
    links: Vec<Vec<Link>>,
    /// How many cases each node stands for.
    sizes: Vec<f32>,
}

impl Graph {
    /// A node for each group. `links` gives each link of a member once, at either end.
    fn of_groups<L: Iterator<Item = Link>>(
        groups: &[u32],
        size: impl Fn(usize) -> f32,
        links: impl Fn(usize) -> L,
    ) -> Self {
        let members = members(groups.iter().copied());
        let count = members.len();
        let mut graph = Self { links: vec![Vec::new(); count], sizes: vec![0.0; count] };
        let mut weights = Accumulator::new(count);
        for (members, group) in members.iter().zip(0..) {
            for &member in members {
                graph.sizes[group as usize] += size(member);
                weights
                    .extend(links(member).map(|(other, weight)| (groups[other as usize], weight)));
            }
            for (other, weight) in weights.drain().filter(|&(other, _)| other != group) {
                graph.links[group as usize].push((other, weight));
                graph.links[other as usize].push((group, weight));
            }
        }
        graph
    }

    fn communities(&self, cost: &impl Fn(f32) -> f32) -> Vec<u32> {
        let mut communities: Vec<u32> = (0..self.sizes.len() as u32).collect();
        if self.move_nodes(&mut communities, cost) == self.sizes.len() {
            return communities;
        }
        let links_once = |node: usize| {
            self.links[node].iter().copied().filter(move |&(other, _)| other as usize > node)
        };
        let merged =
            Self::of_groups(&communities, |node| self.sizes[node], links_once).communities(cost);
        for community in &mut communities {
            *community = merged[*community as usize];
        }
        self.move_nodes(&mut communities, cost);
        communities
    }

    /// Moves each node to its best community until none gains, and returns how many are left.
    fn move_nodes(&self, communities: &mut [u32], cost: &impl Fn(f32) -> f32) -> usize {
        let nodes = communities.len();
        let mut sizes = vec![0.0; nodes];
        for (&community, size) in communities.iter().zip(&self.sizes) {
            sizes[community as usize] += size;
        }
        let mut order: Vec<usize> = (0..nodes).collect();
        order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
        let (mut queue, mut is_queued) = (VecDeque::from(order), vec![true; nodes]);
        let mut weights = Accumulator::new(nodes);

        for _ in 0..nodes * VISITS_PER_NODE {
            let Some(node) = queue.pop_front() else { break };
            is_queued[node] = false;
            let (home, size, links) = (communities[node], self.sizes[node], &self.links[node]);
            sizes[home as usize] -= size;
            weights
                .extend(links.iter().map(|&(other, weight)| (communities[other as usize], weight)));
            let gain = |(community, weight): Link| {
                let others = sizes[community as usize];
                (community, weight - cost(others + size) + cost(others))
            };
            let stay = gain((home, weights.get(home) + LEAST_GAIN));
            let options = weights.drain().map(gain);
            let (best, _) =
                options.fold(stay, |best, option| if option.1 > best.1 { option } else { best });
            sizes[best as usize] += size;
            communities[node] = best;
            if best != home {
                for &(other, _) in links.iter().filter(|link| communities[link.0 as usize] != best)
                {
                    if !std::mem::replace(&mut is_queued[other as usize], true) {
                        queue.push_back(other as usize);
                    }
                }
            }
        }
        renumber(communities)
    }
}

/// Numbers the communities from 0 in order of appearance, and counts them.
fn renumber(communities: &mut [u32]) -> usize {
    let (mut numbers, mut count) = (vec![None; communities.len()], 0);
    for community in communities {
        *community = *numbers[*community as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    count as usize
}
