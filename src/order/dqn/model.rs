//! The Q-network: two graph convolutions and two dense layers give each class a value.

use candle_core::{Device, Result, Tensor, Var};
use rand::{Rng, RngExt};

use super::{
    dense::matmul,
    environment::{FEATURES, Link, State},
    sparse::{Entry, Sparse},
};

const HIDDEN: usize = 16;
/// A convolution weighs apart a class itself, those that it needs and those that it serves.
const RELATIONS: usize = 3;
/// Each layer's inputs and outputs.
const LAYERS: [(usize, usize); 4] =
    [(RELATIONS * FEATURES, HIDDEN), (RELATIONS * HIDDEN, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 1)];

/// The most classes in one pass: candle spreads tensors of 2¹⁶ elements or more over every core.
pub const MAX_ROWS: usize = ((1 << 16) - 1) / (RELATIONS * HIDDEN);

pub struct Model {
    weights: [Tensor; LAYERS.len()],
}

impl Model {
    /// A trainable model with Glorot's initial weights, and its variables.
    pub fn random(random: &mut impl Rng) -> Result<(Self, Vec<Var>)> {
        let mut variables = Vec::new();
        for (inputs, outputs) in LAYERS {
            let bound = (6.0 / (inputs + outputs) as f32).sqrt();
            let weights =
                (0..inputs * outputs).map(|_| random.random_range(-bound..bound)).collect();
            variables.push(Var::from_vec(weights, (inputs, outputs), &Device::Cpu)?);
        }
        let weights = std::array::from_fn(|layer| variables[layer].as_tensor().clone());
        Ok((Self { weights }, variables))
    }

    /// A copy that training leaves alone.
    pub fn snapshot(&self) -> Result<Self> {
        let mut weights = self.weights.clone();
        for layer in &mut weights {
            *layer = layer.detach().copy()?;
        }
        Ok(Self { weights })
    }

    /// The value of every class, state after state. The states pass as one disconnected graph.
    pub fn values(&self, states: &[State]) -> Result<Tensor> {
        let features: Vec<_> = states.iter().flat_map(State::features).collect();
        let rows = features.len();
        let neighbours = neighbours(states);
        let [first, second, dense, output] = &self.weights;
        let mut hidden =
            Tensor::from_vec(features.into_flattened(), (rows, FEATURES), &Device::Cpu)?;
        for convolution in [first, second] {
            hidden =
                matmul(&neighbours.matmul(&hidden)?.reshape((rows, ()))?, convolution)?.relu()?;
        }
        matmul(&matmul(&hidden, dense)?.relu()?, output)?.flatten_all()
    }

    /// The best action in each state and its value, or `None` in a final state.
    pub fn best_actions(&self, states: &[State]) -> Result<Vec<Option<(usize, f32)>>> {
        if states.iter().all(|state| state.size() == 0) {
            return Ok(vec![None; states.len()]);
        }
        let values = self.values(states)?.to_vec1::<f32>()?;
        let best = states.iter().zip(first_rows(states)).map(|(state, first)| {
            state
                .actions()
                .map(|action| (action, values[first + action]))
                .max_by(|a, b| a.1.total_cmp(&b.1))
        });
        Ok(best.collect())
    }
}

/// Where each state's classes begin among [`Model::values`].
pub fn first_rows(states: &[State]) -> impl Iterator<Item = usize> {
    states.iter().scan(0, |next, state| Some(std::mem::replace(next, *next + state.size())))
}

/// The normalised adjacency matrix, with a row for each class and relation.
fn neighbours(states: &[State]) -> Sparse {
    let classes = states.iter().map(State::size).sum();
    let own = (0..classes).map(|class| Entry { row: RELATIONS * class, column: class, value: 1.0 });
    let mut entries: Vec<_> = own.collect();
    for (state, first) in states.iter().zip(first_rows(states)) {
        for &Link { from, to, weight, unbreakable } in &state.links {
            let (from, to, value) =
                (first + from, first + to, if unbreakable { 1.0 } else { weight });
            entries.push(Entry { row: RELATIONS * from + 1, column: to, value });
            entries.push(Entry { row: RELATIONS * to + 2, column: from, value });
        }
    }
    // Heavy rows become means, so that hubs stay in range; light rows stay sums, and so stay light.
    let mut sums = vec![0.0; RELATIONS * classes];
    for entry in &entries {
        sums[entry.row] += entry.value;
    }
    for entry in &mut entries {
        entry.value /= sums[entry.row].max(1.0);
    }
    Sparse::new(sums.len(), entries)
}
