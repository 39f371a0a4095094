//! Pixel operations, previews and the quality checks, against recordings of the real libraries.

mod duplicates;
mod embeddings;
mod operations;
mod png;
mod previews;
mod quality;
mod reduced;
mod support;
