//! From the bytes of each kind of file to its grids.

pub(super) mod delimited;
pub(super) mod excel;
pub(super) mod markdown;
pub(super) mod ods;
mod package;
mod shared_text;
#[cfg(test)]
mod tests;
