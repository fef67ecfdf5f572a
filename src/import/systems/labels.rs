//! What a label such as `前置条件` or `pc` says of the text after it.

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Role {
    Case,
    Id,
    Precondition,
    Step,
    Data,
    Expected,
    /// Kept as an extra field under its label.
    Remark,
}

static ROLES: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
    let lists = include_str!("labels.txt").lines().filter_map(|line| line.split_once(" = "));
    let labels = lists.flat_map(|(role, labels)| {
        let role = role.parse().expect("the file names only roles");
        labels.split(", ").map(move |label| (label, role))
    });
    labels.collect()
});

impl Role {
    pub fn of(label: &str) -> Option<Self> {
        ROLES.get(label.trim().to_lowercase().as_str()).copied()
    }
}
