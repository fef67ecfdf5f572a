//! Every endpoint through HTTP, as the tables of `docs/performance.md`.
//!
//!     cargo bench --bench service -- CORPUS.ndjson [PART…]
//!
//! A corpus has one case a line, with its module as `label`. A part is a project's size, `posts` or
//! `computing`. The default is `1000 100000 1000000 posts computing`.

#[path = "../../tests/service/support/client.rs"]
mod client;
mod computing;
mod corpus;
mod posts;
#[path = "../../tests/service/support/process.rs"]
mod process;
mod project;
mod rig;

use std::env;

use anyhow::{Context, Result};
use corpus::Corpus;
use rig::{Rig, Table};

const EVERYTHING: [&str; 5] = ["1000", "100000", "1000000", "posts", "computing"];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let (path, parts) = arguments.split_first().context("name a corpus")?;
    let parts = if parts.is_empty() { &EVERYTHING.map(String::from) } else { parts };
    let mut by_size = Table::default();
    for part in parts {
        let (mut rig, corpus) = (Rig::start().await?, Corpus::read(path)?);
        match part.as_str() {
            "posts" => posts::measure(&mut rig, corpus).await?,
            "computing" => computing::measure(&mut rig, corpus).await,
            size => {
                project::measure(&mut rig, corpus, size.parse()?).await?;
                by_size.add_column(format!("{size} cases"), rig.take_figures());
            }
        }
    }
    print!("{by_size}");
    Ok(())
}
