//! The measures of a picture, and the scores under which they flag it.

use crate::pixels::Scores;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use tsify::Tsify;

/// Each gives a picture a score from 0 (worst) to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Dark,
    Light,
    Blurry,
    LowInformation,
    OddAspect,
    OddSize,
    Gray,
}

impl Measure {
    pub const ALL: [Measure; 7] = {
        use Measure::*;
        [Dark, Light, Blurry, LowInformation, OddAspect, OddSize, Gray]
    };

    /// The `check` of its finding.
    pub fn check(self) -> &'static str {
        match self {
            Measure::Dark => "dark",
            Measure::Light => "light",
            Measure::Blurry => "blurry",
            Measure::LowInformation => "low-information",
            Measure::OddAspect => "odd-aspect",
            Measure::OddSize => "odd-size",
            Measure::Gray => "gray",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Measure::Dark => "Dark",
            Measure::Light => "Light",
            Measure::Blurry => "Blurry",
            Measure::LowInformation => "Low information",
            Measure::OddAspect => "Odd aspect",
            Measure::OddSize => "Odd size",
            Measure::Gray => "Gray",
        }
    }
}

/// A picture is flagged when its score is under the threshold, so 0 turns a measure off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Thresholds {
    #[serde(deserialize_with = "fraction")]
    pub dark: f64,
    #[serde(deserialize_with = "fraction")]
    pub light: f64,
    #[serde(deserialize_with = "fraction")]
    pub blurry: f64,
    #[serde(deserialize_with = "fraction")]
    pub low_information: f64,
    #[serde(deserialize_with = "fraction")]
    pub odd_aspect: f64,
    #[serde(deserialize_with = "fraction")]
    pub odd_size: f64,
    #[serde(deserialize_with = "fraction")]
    pub gray: f64,
    /// Two pictures are near duplicates when they are at least this alike.
    #[serde(deserialize_with = "fraction")]
    pub near_duplicate: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        let decimal = |threshold: f32| (f64::from(threshold) * 1000.0).round() / 1000.0;
        Thresholds {
            dark: decimal(Scores::DARK),
            light: decimal(Scores::LIGHT),
            blurry: decimal(Scores::BLURRY),
            low_information: decimal(Scores::LOW_INFORMATION),
            odd_aspect: 0.35,
            odd_size: 0.25,
            gray: 0.01,
            near_duplicate: 0.98,
        }
    }
}

impl Thresholds {
    pub fn get(&self, measure: Measure) -> f32 {
        let threshold = match measure {
            Measure::Dark => self.dark,
            Measure::Light => self.light,
            Measure::Blurry => self.blurry,
            Measure::LowInformation => self.low_information,
            Measure::OddAspect => self.odd_aspect,
            Measure::OddSize => self.odd_size,
            Measure::Gray => self.gray,
        };
        threshold as f32
    }
}

fn fraction<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        threshold @ 0.0..=1.0 => Ok(threshold),
        other => Err(D::Error::custom(format!("a threshold lies between 0 and 1, and {other} does not"))),
    }
}
