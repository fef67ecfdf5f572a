//! The replay memory: recent steps, drawn at random to break their correlation.

use std::{collections::VecDeque, rc::Rc};

use rand::{Rng, RngExt};

use super::{MAX_CLASSES, model::MAX_ROWS};

const CAPACITY: usize = 20_000;
const BATCH: usize = 32;

const _: () = assert!(MAX_CLASSES <= MAX_ROWS, "any one state must fit in a batch");

/// One step of an episode. The order holds its state, its action and the next state.
pub struct Transition {
    order: Rc<[usize]>,
    step: usize,
    pub reward: f32,
}

impl Transition {
    /// The classes that were left, the chosen one first.
    pub fn before(&self) -> &[usize] {
        &self.order[self.step..]
    }

    pub fn after(&self) -> &[usize] {
        &self.order[self.step + 1..]
    }
}

#[derive(Default)]
pub struct Memory {
    transitions: VecDeque<Transition>,
}

impl Memory {
    pub fn remember(&mut self, order: &[usize], rewards: Vec<f32>) {
        let order = Rc::from(order);
        let steps = rewards.into_iter().enumerate();
        self.transitions.extend(steps.map(|(step, reward)| Transition {
            order: Rc::clone(&order),
            step,
            reward,
        }));
        self.transitions.drain(..self.transitions.len().saturating_sub(CAPACITY));
    }

    /// A batch, cut short where its states would not fit in one pass of the model.
    pub fn sample(&self, random: &mut impl Rng) -> Vec<&Transition> {
        let stored = self.transitions.len();
        let mut rows = 0;
        (0..BATCH.min(stored))
            .map(|_| &self.transitions[random.random_range(..stored)])
            .take_while(|transition| {
                rows += transition.before().len();
                rows <= MAX_ROWS
            })
            .collect()
    }
}
