//! XMind maps: finds the topics that are cases.
//!
//! Where a sheet marks its cases (`tc:`, `case:`, `[C:12]`), the path to each is its module. In
//! any other sheet the first level is the module, and the rest of the path is the title, as in
//! xmind2testcase: it ends at a priority marker, above labelled steps or results, or at a leaf.

mod body;
mod file;
mod node;
#[cfg(test)]
mod tests;

use self::node::Node;
use super::{labels::Role, module_path};
use crate::import::{
    Error, Format, Harvest, Hints,
    archive::{Archive, Budget},
};

/// xmind2testcase joins a title with the one of these that ends the central topic.
const SEPARATORS: [char; 5] = ['&', '>', '+', '/', '-'];

pub(in crate::import) fn read_xmind(
    mut archive: Archive,
    budget: &mut Budget,
    hints: &Hints,
    harvest: &mut Harvest,
) -> Result<(), Error> {
    for sheet in file::sheets(&mut archive, budget)? {
        let name = sheet.title.unwrap_or_default();
        let part = harvest.begin(&name, Some(Format::Xmind))?;
        let is_named = |wanted: &String| *wanted == name || **wanted == *part.name;
        if !hints.sheets.is_empty() && !hints.sheets.iter().any(is_named) {
            part.skipped = Some("it is not among the sheets that were asked for".into());
            continue;
        }
        read_sheet(&Node::tree(&sheet.root_topic, harvest), harvest)?;
        harvest.part().skipped_rows.sort_by_key(|skip| skip.line);
    }
    Ok(())
}

fn read_sheet(root: &Node, harvest: &mut Harvest) -> Result<(), Error> {
    let is_marked = root.children.iter().any(|child| child.holds(Node::is_marked_case));
    harvest.part().notes.push(String::from(if is_marked {
        "cases are the topics that are marked as such, and the path to each is its module"
    } else {
        "the first level is the module, and a title is the path from there to a priority marker, \
         to labelled steps or results, or to a leaf"
    }));
    let product = root.text.strip_suffix(SEPARATORS).unwrap_or(root.text);
    let separator = match &root.text[product.len()..] {
        "" => " ".to_owned(),
        separator => format!(" {separator} "),
    };
    let is_flat = root.children.iter().all(|child| child.children.is_empty());
    let (path, preconditions) = (Vec::new(), Vec::new());
    Walk { is_marked, is_flat, product, separator, path, preconditions, harvest }.branch(root)
}

struct Walk<'a> {
    is_marked: bool,
    /// The sheet has only one level, which then holds cases and not modules.
    is_flat: bool,
    product: &'a str,
    separator: String,
    /// The topics between the central one and the present one.
    path: Vec<&'a str>,
    preconditions: Vec<&'a str>,
    harvest: &'a mut Harvest,
}

impl<'a> Walk<'a> {
    /// Reads what hangs on a topic that is no case.
    fn branch(&mut self, node: &'a Node<'a>) -> Result<(), Error> {
        let inherited = self.preconditions.len();
        // A note on the product or a module describes it, and is no precondition.
        if !self.is_marked && self.path.len() > 1 && !node.note.is_empty() {
            self.preconditions.push(node.note);
        }
        let (shared, children): (Vec<_>, Vec<_>) =
            node.children.iter().partition(|child| is_only_precondition(child));
        let shared = shared.into_iter().flat_map(|node| [node].into_iter().chain(&node.children));
        self.preconditions.extend(shared.map(|node| node.text).filter(|text| !text.is_empty()));
        for child in children {
            if self.is_case(child) {
                self.case(child)?;
            } else if child.children.iter().all(is_only_precondition) {
                child.skip(self.harvest, "is no case, and has none below it");
            } else {
                self.path.push(child.text);
                self.branch(child)?;
                self.path.pop();
            }
        }
        self.preconditions.truncate(inherited);
        Ok(())
    }

    fn is_case(&self, node: &Node) -> bool {
        if self.is_marked && node.holds(Node::is_marked_case) {
            return node.is_marked_case();
        }
        // Modules are often numbered with priority markers.
        let is_module = self.path.is_empty() && !self.is_flat;
        let has_priority = |node: &Node| node.priority.is_some();
        let is_end = !self.is_marked && node.children.iter().all(is_only_precondition);
        !is_module && (has_priority(node) || is_end)
            || has_labelled_body(node)
                && !node.children.iter().any(|child| child.holds(has_priority))
    }

    fn case(&mut self, node: &Node) -> Result<(), Error> {
        let (id, mut case) = body::read(node, &self.preconditions);
        let levels = if self.is_marked { self.path.len() } else { self.path.len().min(1) };
        let (module, title) = self.path.split_at(levels);
        let title = title.iter().copied().chain([node.text]).filter(|text| !text.is_empty());
        case.title = Some(title.collect::<Vec<_>>().join(&self.separator));
        // MeterSphere and ZenTao keep the central topic out of their modules.
        let product = if self.is_marked && levels > 0 { "" } else { self.product };
        case.module = Some(module_path([product].iter().chain(module).copied()));
        self.harvest.add(node.number, id, Ok(case))
    }
}

/// `前置条件：…` as a leaf, or as a heading over leaves.
fn is_only_precondition(node: &Node) -> bool {
    let is_line = |child: &Node| child.role.is_none() && child.children.is_empty();
    node.role == Some(Role::Precondition)
        && node.children.iter().all(|child| node.text.is_empty() && is_line(child))
}

fn has_labelled_body(node: &Node) -> bool {
    node.children.iter().any(|child| match child.role {
        Some(Role::Step | Role::Expected) => true,
        Some(Role::Precondition) => has_labelled_body(child),
        _ => false,
    })
}
