use std::ops::ControlFlow;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{Settings, Training, environment::Environment, train};
use crate::order::network::{Arc, Network, UNBREAKABLE};

fn network(nodes: usize, arcs: &[(usize, usize, f64)]) -> Network {
    Network {
        nodes,
        arcs: arcs.iter().map(|&(from, to, weight)| Arc { from, to, weight }).collect(),
    }
}

/// Ten classes with many cycles.
fn tangle() -> Network {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let arcs = (0..24).map(|_| {
        let from = random.random_range(0..10);
        Arc { from, to: (from + random.random_range(1..10)) % 10, weight: random.random() }
    });
    Network { nodes: 10, arcs: arcs.collect() }
}

/// Every breakable arc tempts the agent to break an unbreakable one.
fn temptation() -> Network {
    network(
        5,
        &[
            (0, 1, UNBREAKABLE),
            (1, 2, UNBREAKABLE),
            (3, 4, UNBREAKABLE),
            (2, 0, 1e9),
            (1, 0, 0.5),
            (4, 3, 0.5),
        ],
    )
}

fn run(network: &Network, episodes: u32, seed: u64) -> Training {
    train(network, Settings { episodes, seed }, |_| ControlFlow::Continue(())).unwrap()
}

#[track_caller]
fn assert_valid(network: &Network, training: &Training) {
    for order in [&training.order, &training.policy_order] {
        let mut classes = order.clone();
        classes.sort_unstable();
        assert!(classes.into_iter().eq(0..network.nodes), "{order:?} is not a permutation");
        assert!(network.cost(order).is_finite(), "{order:?} breaks an unbreakable arc");
    }
}

#[test]
fn the_trained_policy_beats_random_orders_and_the_untrained_policy() {
    let network = tangle();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut order: Vec<_> = (0..network.nodes).collect();
    let shuffled = (0..200).map(|_| {
        order.shuffle(&mut random);
        network.cost(&order)
    });
    let by_chance = shuffled.sum::<f64>() / 200.0;

    let [untrained, trained] =
        [0, 100].map(|episodes| network.cost(&run(&network, episodes, 1).policy_order));

    assert!(trained < 0.6 * by_chance, "{trained} against {by_chance} by chance");
    assert!(trained < 0.8 * untrained, "{trained} against {untrained} untrained");
}

#[test]
fn a_seed_decides_the_whole_training() {
    let network = tangle();
    assert_eq!(run(&network, 5, 7), run(&network, 5, 7));
    assert_ne!(run(&network, 5, 7), run(&network, 5, 8));
}

#[test]
fn no_episode_breaks_an_unbreakable_arc() {
    let training = run(&temptation(), 20, 1);
    assert_valid(&temptation(), &training);
    assert!(training.curve.iter().all(|point| point.cost.is_finite() && point.loss.is_finite()));
}

#[test]
fn stopping_at_once_gives_valid_orders() {
    let training =
        train(&temptation(), Settings { episodes: 3000, seed: 1 }, |_| ControlFlow::Break(()))
            .unwrap();
    assert_valid(&temptation(), &training);
    assert_eq!(training.episodes, 1);
}

#[test]
fn graphs_with_nothing_to_learn_are_ordered() {
    for network in [network(0, &[]), network(1, &[]), network(3, &[(0, 1, 0.0), (1, 0, 0.0)])] {
        assert_valid(&network, &run(&network, 3, 1));
    }
}

#[test]
fn the_curve_is_short_and_ends_at_the_last_episode() {
    let curve = run(&network(0, &[]), 1234, 1).curve;
    assert!(curve.len() <= 100);
    assert_eq!(curve.last().unwrap().episode, 1234);
}

#[test]
fn a_step_earns_the_stubs_it_spares_less_those_it_needs() {
    let environment = Environment::new(&network(3, &[(0, 1, 0.25), (1, 0, 1.0), (1, 2, 0.5)]));
    assert_eq!(environment.rewards(&[0, 1, 2], false), [0.75, -0.5, 0.0]);
    assert!(environment.rewards(&[0, 1, 2], true)[2] > 0.0);
}
