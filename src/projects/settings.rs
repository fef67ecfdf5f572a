//! A project's settings, and changing them by name.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::cluster;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Settings {
    /// The zone of incoming times that have none, such as `Asia/Shanghai`.
    #[schema(value_type = String)]
    pub timezone: Tz,
    #[serde(flatten)]
    pub clustering: cluster::Settings,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum InvalidSettings {
    #[error("there is no setting `{name}`: the settings are {known}")]
    Unknown { name: String, known: String },
    #[error("`{name}`: {problem}")]
    Value { name: String, problem: String },
    #[error(transparent)]
    Range(#[from] cluster::InvalidSetting),
}

impl Settings {
    /// These settings with `changes`, in which `null` asks for the default.
    pub(super) fn with(&self, changes: Map<String, Value>) -> Result<Self, InvalidSettings> {
        let (defaults, mut settings) = (json!(Self::default()), self.clone());
        // One at a time, because serde cannot say where in a flattened struct it failed.
        for (name, value) in changes {
            let Some(default) = defaults.get(&name) else {
                let known: Vec<_> =
                    defaults.as_object().into_iter().flat_map(Map::keys).cloned().collect();
                return Err(InvalidSettings::Unknown { name, known: known.join(", ") });
            };
            let mut fields = json!(settings);
            fields[&name] = if value.is_null() { default.clone() } else { value };
            let invalid = |error: serde_json::Error| InvalidSettings::Value {
                name,
                problem: error.to_string(),
            };
            settings = serde_json::from_value(fields).map_err(invalid)?;
        }
        settings.clustering.validate()?;
        Ok(settings)
    }
}
