//! Pixel operations, previews and the quality checks, against recordings of the real libraries.

mod duplicates;
mod operations;
mod previews;
mod quality;
mod reduced;
mod support;
