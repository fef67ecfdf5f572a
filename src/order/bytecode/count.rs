//! The counting rule: from what each class uses to the dependencies between top-level classes.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    class::Class,
    pool::{MemberKind, Symbol},
};
use crate::{
    import::{self, archive::Budget},
    order::graph::{Dependency, Graph, Kind},
};

/// A top-level class, followed by those nested in it.
type Nest<'a> = Vec<&'a Class>;

#[derive(Clone, Copy)]
struct Place {
    nest: usize,
    is_top_level: bool,
}

#[derive(Default)]
struct Coupling {
    kind: Kind,
    attributes: u32,
    methods: u32,
}

pub(super) fn graph(
    classes: &[Class],
    budget: &mut Budget,
) -> Result<Graph<'static>, import::Error> {
    let nests = nests(classes);
    let mut places = HashMap::default();
    for (nest, classes) in nests.iter().enumerate() {
        places.extend(
            classes
                .iter()
                .enumerate()
                .map(|(i, class)| (class.symbol, Place { nest, is_top_level: i == 0 })),
        );
    }
    let couplings: Vec<_> = nests.par_iter().map(|nest| couplings(nest, &places)).collect();

    let names: Vec<_> = nests.iter().map(|nest| nest[0].name.clone()).collect();
    let mut dependencies = Vec::new();
    for (from, targets) in couplings.into_iter().enumerate() {
        for (to, Coupling { kind, attributes, methods }) in
            targets.into_iter().filter(|&(to, _)| to != from)
        {
            let (from, to) = (names[from].clone(), names[to].clone());
            // A long name is written once in its class file, but here once for each dependency.
            budget.spend(from.len() + to.len())?;
            dependencies.push(Dependency {
                from: from.into(),
                to: to.into(),
                kind,
                attributes,
                methods,
            });
        }
    }
    Ok(Graph { classes: names, dependencies })
}

/// `A$B` is nested in `A` if the upload has `A`. Unlike the attributes that declare nesting, names survive
/// shrinkers and cannot form a cycle.
fn nests(classes: &[Class]) -> Vec<Nest<'_>> {
    let mut classes: Vec<_> = classes.iter().collect();
    // In this order nested classes directly follow their top-level class.
    classes.sort_by(|a, b| a.name.split('$').cmp(b.name.split('$')));
    let mut nests: Vec<Nest> = Vec::new();
    for class in classes {
        match nests.last_mut() {
            Some(nest)
                if class
                    .name
                    .strip_prefix(&nest[0].name)
                    .is_some_and(|rest| rest.starts_with('$')) =>
            {
                nest.push(class);
            }
            _ => nests.push(vec![class]),
        }
    }
    nests
}

/// By the nest that is used.
fn couplings(nest: &[&Class], places: &HashMap<Symbol, Place>) -> BTreeMap<usize, Coupling> {
    let mut couplings = BTreeMap::<_, Coupling>::new();
    for (i, class) in nest.iter().enumerate() {
        for (target, kind) in uses(class, i == 0, places) {
            let coupling = couplings.entry(target.nest).or_default();
            // The strongest kind sorts first.
            coupling.kind = coupling.kind.min(kind);
        }
    }
    let members: HashSet<_> = nest.iter().flat_map(|class| &class.members_used).collect();
    for member in members {
        let Some(owner) = places.get(&member.owner) else { continue };
        let coupling = couplings.entry(owner.nest).or_default();
        match member.kind {
            MemberKind::Field => coupling.attributes += 1,
            MemberKind::Method => coupling.methods += 1,
        }
    }
    couplings
}

/// Inheritance and composition hold only between top-level classes. With a nested class at either end they
/// become associations: a class is not a kind of what its nested classes extend.
fn uses(
    class: &Class,
    is_top_level: bool,
    places: &HashMap<Symbol, Place>,
) -> impl Iterator<Item = (Place, Kind)> {
    let supertypes = class.supertypes.iter().map(|&supertype| (supertype, Kind::Inheritance));
    let fields = class.fields.iter().map(|field| {
        (field.class, if field.is_owned { Kind::Composition } else { Kind::Association })
    });
    let mentions = class.mentions.iter().map(|&mention| (mention, Kind::Dependency));
    supertypes.chain(fields).chain(mentions).filter_map(move |(target, kind)| {
        let target = *places.get(&target)?;
        Some((
            target,
            if is_top_level && target.is_top_level { kind } else { kind.max(Kind::Association) },
        ))
    })
}
