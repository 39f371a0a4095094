//! `batchlens.toml`: what a team's audits have in common.

use super::FailOn;
use crate::checks::quality::Thresholds;
use crate::checks::{Severity, registry};
use crate::dataset::Layout;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

const CONFIG_VERSION: u32 = 1;

/// Each key is the option of `batchlens audit` with that name. Paths start from the file's own folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize, tsify::Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[tsify(hashmap_as_object)]
pub struct Config {
    pub version: Option<u32>,
    pub dataset: Option<String>,
    pub pipeline: Option<String>,
    pub code: Option<String>,
    pub args: Vec<String>,
    pub project: Option<String>,
    #[tsify(type = "Record<string, string>")]
    pub map: IndexMap<String, String>,
    pub gpus: Option<u32>,
    pub timeout: Option<f64>,
    pub layout: Option<Layout>,
    #[tsify(type = "Record<string, string>")]
    pub splits: IndexMap<String, String>,
    #[tsify(type = "Record<string, number>")]
    pub thresholds: IndexMap<String, f64>,
    pub fail_on: Vec<String>,
    pub baseline: Option<String>,
    #[tsify(type = "Check[]")]
    pub ignore: Vec<String>,
    #[tsify(type = "Record<string, (Check | \"*\")[]>")]
    pub ignore_files: IndexMap<String, Vec<String>>,
}

impl Config {
    /// `name` is the file's, for the error.
    pub fn parse(name: &str, text: &str) -> Result<Self, String> {
        let config = toml::from_str::<Config>(text).map_err(|error| error.to_string());
        config.and_then(Config::validated).map_err(|why| format!("{name}: {}", why.trim_end()))
    }

    fn validated(self) -> Result<Self, String> {
        if let Some(version) = self.version.filter(|version| *version != CONFIG_VERSION) {
            return Err(format!("version: this batchlens reads version {CONFIG_VERSION}, not {version}."));
        }
        if self.pipeline.is_some() && self.code.is_some() {
            return Err("give pipeline or code, not both.".into());
        }
        FailOn::parse(&self.fail_on).map_err(|why| why.trim_start_matches('-').to_owned())?;
        let thresholds = self.thresholds.iter().map(|(name, value)| (name.replace('-', "_"), *value));
        serde_json::from_value::<Thresholds>(thresholds.collect())
            .map_err(|why| format!("thresholds: {why}"))?;
        let by_file = self.ignore_files.values().flatten().filter(|check| *check != "*");
        for check in self.ignore.iter().chain(by_file) {
            if registry::find(check)?.severities == [Severity::Crash] {
                return Err(format!(
                    "{check} is a crash, and cannot be ignored. To accept a known one, use a baseline."
                ));
            }
        }
        Ok(self)
    }
}
