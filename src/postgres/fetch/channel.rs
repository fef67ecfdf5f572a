//! Downloads package files from conda-forge, and returns only bytes that match their pin.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use rattler_conda_types::{ChannelConfig, ChannelUrl};
use reqwest::blocking::Client;

use super::Error;
use super::build::Package;

const RETRY_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];

pub struct Channel {
    client: Client,
    url: ChannelUrl,
}

impl Channel {
    pub fn conda_forge() -> Result<Self, Error> {
        let client = crate::https::client().map_err(Error::Client)?;
        // The root folder matters only to channels on the local disk.
        let config = ChannelConfig::default_with_root_dir(PathBuf::new());
        let url = rattler_conda_types::Channel::from_name("conda-forge", &config).base_url;
        Ok(Self { client, url })
    }

    pub fn download(&self, package: &Package) -> Result<Vec<u8>, Error> {
        for pause in RETRY_PAUSES {
            match self.download_once(package) {
                Ok(archive) => return Ok(archive),
                Err(error) => tracing::warn!(%error, "trying again in {pause:?}"),
            }
            thread::sleep(pause);
        }
        self.download_once(package)
    }

    fn download_once(&self, package: &Package) -> Result<Vec<u8>, Error> {
        let mut archive = Vec::new();
        self.client
            .get(format!("{}{}", self.url.url(), package.path))
            .send()
            .and_then(|response| response.error_for_status()?.copy_to(&mut archive))
            .map_err(|source| Error::Download { package: package.path, source })?;
        package
            .matches(&archive)
            .then_some(archive)
            .ok_or(Error::Checksum { package: package.path })
    }
}
