//! The pretrained encoders that the operator allows: folders, or names on the Hugging Face hub.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, Weak},
};

use super::Error;
use crate::{
    https, postgres,
    review::bert::{FILES, Pretrained},
};

const HUB: &str = "https://huggingface.co";

#[derive(Debug)]
pub struct Encoders {
    /// Each stays in memory while a model uses it.
    allowed: Vec<(String, Mutex<Weak<Pretrained>>)>,
    hub: Option<String>,
}

impl Encoders {
    pub fn new(allowed: &[String], hub: Option<String>) -> Self {
        let names = allowed.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        Self { allowed: names.map(|name| (name.into(), Mutex::default())).collect(), hub }
    }

    pub(super) fn slot(&self, name: &str) -> Result<&Mutex<Weak<Pretrained>>, Error> {
        let found = self.allowed.iter().find(|(allowed, _)| allowed == name).map(|(_, slot)| slot);
        found.ok_or_else(|| {
            let allowed: Vec<_> =
                self.allowed.iter().map(|(allowed, _)| allowed.as_str()).collect();
            Error::NotAllowed { name: name.into(), allowed: allowed.join(", ") }
        })
    }

    /// Blocks, and the first time may download some hundred megabytes.
    pub(super) fn load(&self, name: &str) -> Result<Arc<Pretrained>, Error> {
        let mut slot = self.slot(name)?.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = slot.upgrade() {
            return Ok(loaded);
        }
        let unavailable = |cause| Error::Unavailable { name: name.into(), cause };
        let is_folder = name.starts_with(['/', '.']);
        let folder = if is_folder {
            name.into()
        } else {
            self.download(name).map_err(|error| unavailable(format!("{error:#}")))?
        };
        let loaded =
            Arc::new(Pretrained::load(&folder).map_err(|error| unavailable(error.to_string()))?);
        *slot = Arc::downgrade(&loaded);
        Ok(loaded)
    }

    fn download(&self, name: &str) -> anyhow::Result<PathBuf> {
        let folder = postgres::cache_dir()?.join("encoders").join(name);
        postgres::create_reachable(&folder)?;
        for file in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
            tracing::info!("downloading {name}/{file}");
            let url = format!(
                "{}/{name}/resolve/main/{file}",
                self.hub.as_deref().unwrap_or(HUB).trim_end_matches('/')
            );
            save(https::client()?.get(url).send()?.error_for_status()?, &folder, file)?;
        }
        Ok(folder)
    }
}

/// The file gets its name only once it is whole.
fn save(mut content: impl io::Read, folder: &Path, name: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut content, &mut file)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(name))?;
    Ok(())
}
