//! The formats of particular systems: their JSON, TestLink XML, XMind maps and Gherkin.
//!
//! Each reader leaves the syntax to a library, and gives a [`script::Script`] what the case says.

mod gherkin;
mod json;
mod labels;
mod script;
#[cfg(test)]
mod testing;
mod testlink;
mod xmind;
mod xml;

pub(super) use self::{
    gherkin::{is_gherkin, read_gherkin},
    json::read_json,
    testlink::read_testlink,
    xmind::read_xmind,
};

/// The levels that have a name, as a module's path.
fn module_path<'a>(levels: impl IntoIterator<Item = &'a str>) -> String {
    let levels = levels.into_iter().map(|level| level.trim().trim_matches('/'));
    levels.filter(|level| !level.is_empty()).collect::<Vec<_>>().join("/")
}
