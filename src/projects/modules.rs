//! How many of each cluster's cases are filed under each module. Clustering itself never sees this.

use std::{cmp::Reverse, sync::Arc};

use foldhash::HashMap;

use crate::{cluster::ClusterId, store::clusters::ModuleCount};

const MODULES_SHOWN: usize = 10;

#[derive(Debug, Default)]
pub(super) struct Modules(HashMap<ClusterId, HashMap<Arc<str>, u32>>);

impl Modules {
    /// Counts a case in if it has a module, and returns a shared copy of the name.
    pub fn add(&mut self, cluster: ClusterId, module: &str) -> Arc<str> {
        if module.is_empty() {
            return Arc::default();
        }
        let counts = self.0.entry(cluster).or_default();
        let name =
            counts.get_key_value(module).map_or_else(|| module.into(), |(name, _)| name.clone());
        *counts.entry(name.clone()).or_default() += 1;
        name
    }

    pub fn remove(&mut self, cluster: ClusterId, module: &str) {
        let counts = self.0.entry(cluster).or_default();
        match counts.get_mut(module) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(counts.remove(module)),
        }
    }

    /// Largest first.
    pub fn largest(&self, cluster: ClusterId) -> Vec<ModuleCount> {
        let counts = self.0.get(&cluster).into_iter().flatten();
        let mut ranked: Vec<_> = counts.map(|(name, &cases)| (Reverse(cases), name)).collect();
        if ranked.len() > MODULES_SHOWN {
            ranked.select_nth_unstable(MODULES_SHOWN);
            ranked.truncate(MODULES_SHOWN);
        }
        ranked.sort_unstable();
        let counts = ranked
            .into_iter()
            .map(|(Reverse(cases), name)| ModuleCount { name: name.to_string(), cases });
        counts.collect()
    }
}
