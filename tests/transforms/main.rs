//! The steps of a Pipeline: against torchvision's recorded behaviour, and what no recording shows.

mod albumentations;
mod recorded;
mod steps;
