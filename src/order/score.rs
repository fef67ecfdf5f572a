//! What an order costs, and the stubs that it needs.

use foldhash::HashSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Error, Kind,
    network::places,
    system::{Link, System},
};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = OrderScore)]
pub struct Score<'a> {
    /// The sum of the stubs' costs.
    pub complexity: f64,
    /// How many attributes the stubs simulate.
    pub attributes: u64,
    pub methods: u64,
    /// The pairs of a class and one that is stubbed for it.
    pub specific_stubs: usize,
    /// The classes that are stubbed.
    pub generic_stubs: usize,
    pub order: Vec<&'a str>,
    /// In the order in which they are needed.
    pub stubs: Vec<Stub<'a>>,
    /// Those of the stubs that are of an unbreakable kind.
    pub violations: Vec<Stub<'a>>,
}

/// `to` is stubbed for `from`.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Stub<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub kind: Kind,
    pub attributes: u32,
    pub methods: u32,
    /// Whether the dependency was derived.
    pub dynamic: bool,
    pub cost: f64,
    /// The step that integrates `from`, counting from 1.
    pub needed_at: usize,
    /// The step that integrates `to`.
    pub retired_at: usize,
}

impl<'a> System<'a> {
    pub fn score_named(&self, field: &str, order: &[String]) -> Result<Score<'a>, Error> {
        let numbers = self.numbers(field, order)?;
        if numbers.len() < self.classes.len() {
            let named: HashSet<_> = order.iter().collect();
            let class = self
                .classes
                .iter()
                .find(|class| !named.contains(class))
                .cloned()
                .unwrap_or_default();
            return Err(Error::Missing {
                field: field.into(),
                class,
                count: self.classes.len() - numbers.len(),
            });
        }
        Ok(self.score(&numbers))
    }

    pub fn score(&self, order: &[usize]) -> Score<'a> {
        let (places, classes) = (places(order), self.classes);
        let mut broken: Vec<_> =
            self.links.iter().filter(|link| places[link.from] < places[link.to]).collect();
        broken.sort_by_key(|link| (places[link.from], places[link.to]));
        let stub = |link: &Link| Stub {
            from: &classes[link.from],
            to: &classes[link.to],
            kind: link.kind,
            attributes: link.attributes,
            methods: link.methods,
            dynamic: link.is_dynamic,
            cost: link.cost,
            needed_at: places[link.from] + 1,
            retired_at: places[link.to] + 1,
        };
        let broken = || broken.iter().copied();
        Score {
            complexity: broken().fold(0.0, |sum, link| sum + link.cost),
            attributes: broken().map(|link| u64::from(link.attributes)).sum(),
            methods: broken().map(|link| u64::from(link.methods)).sum(),
            specific_stubs: broken().map(|link| (link.from, link.to)).collect::<HashSet<_>>().len(),
            generic_stubs: broken().map(|link| link.to).collect::<HashSet<_>>().len(),
            order: order.iter().map(|&class| classes[class].as_str()).collect(),
            stubs: broken().map(stub).collect(),
            violations: broken().filter(|link| self.is_unbreakable(link)).map(stub).collect(),
        }
    }
}
