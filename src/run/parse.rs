//! Reading a Pipeline, with errors that name the field at fault.

use super::Pipeline;
use super::pipeline::PIPELINE_VERSION;
use crate::dataset::LayoutOptions;
use crate::ops::torchvision::Transform;
use crate::value::unicode::without_bom;
use serde_json::Value as Json;

const FIELDS: [&str; 8] =
    ["version", "loader", "load_truncated_images", "transforms", "sample", "dataloader", "model", "exclude"];
const MOST_RANKS: u32 = 4096;

impl Pipeline {
    pub fn parse(text: &str) -> Result<Self, String> {
        let json = serde_json::from_str(without_bom(text));
        json.map_err(|error| format!("not valid JSON: {error}"))
            .and_then(Self::from_json)
            .map_err(|why| format!("Bad Pipeline: {why}"))
    }

    /// The layout's fields alone.
    pub fn parse_layout(text: &str) -> Result<LayoutOptions, String> {
        let parse = || {
            let fields: serde_json::Map<_, _> =
                serde_json::from_str(text).map_err(|error| error.to_string())?;
            match fields.keys().find(|name| !LayoutOptions::FIELDS.contains(&name.as_str())) {
                Some(name) => Err(format!(
                    "{name}: unknown field. The fields are {}.",
                    LayoutOptions::FIELDS.join(", ")
                )),
                None => read(Json::Object(fields)),
            }
        };
        parse().map_err(|why| format!("Bad layout: {why}"))
    }

    fn from_json(json: Json) -> Result<Self, String> {
        let Json::Object(mut fields) = json else {
            return Err(r#"expected an object, such as {"transforms": [{"op": "ToTensor"}]}"#.into());
        };
        fields.retain(|_, value| !value.is_null());
        if let Some(version) = fields.get("version").filter(|version| **version != PIPELINE_VERSION) {
            return Err(format!(
                "version: this batchlens reads version {PIPELINE_VERSION}, not {version}. A newer one may read it."
            ));
        }
        let known = || FIELDS.iter().chain(LayoutOptions::FIELDS.iter()).copied();
        if let Some(name) = fields.keys().find(|name| known().all(|field| field != *name)) {
            let nearest = known().min_by_key(|field| strsim::levenshtein(field, name));
            return Err(match nearest.filter(|field| strsim::levenshtein(field, name) <= 2) {
                Some(field) => format!("{name}: unknown field. Did you mean \"{field}\"?"),
                None => format!(
                    "{name}: unknown field. The fields are {}.",
                    known().collect::<Vec<_>>().join(", ")
                ),
            });
        }
        // An error inside a flattened struct loses its path, so that part is read on its own first.
        let layout = fields.iter().filter(|(name, _)| !FIELDS.contains(&name.as_str()));
        read::<LayoutOptions>(layout.map(|(name, value)| (name.clone(), value.clone())).collect())?;
        let pipeline: Pipeline = read(Json::Object(fields))?;
        pipeline.validate()?;
        Ok(pipeline)
    }

    fn validate(&self) -> Result<(), String> {
        if self.dataloader.batch_size == 0 {
            return Err("dataloader.batch_size: must be at least 1".into());
        }
        if self.dataloader.world_size.is_some_and(|ranks| !(1..=MOST_RANKS).contains(&ranks)) {
            return Err(format!("dataloader.world_size: must be from 1 to {MOST_RANKS}"));
        }
        self.steps().map(drop)
    }

    pub fn steps(&self) -> Result<Vec<Transform>, String> {
        let parse =
            |(index, json)| Transform::parse(json).map_err(|why| format!("transforms[{index}].{why}"));
        self.transforms.iter().enumerate().map(parse).collect()
    }
}

fn read<T: serde::de::DeserializeOwned>(json: Json) -> Result<T, String> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let why = error
            .inner()
            .to_string()
            .replace("u32", "a whole number, 0 or more")
            .replace("i64", "a whole number");
        format!("{}: {}", error.path(), why.replace("unknown variant", "unknown value"))
    })
}
