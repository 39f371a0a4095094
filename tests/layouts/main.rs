//! Layouts and tables: the listings against recordings of the real loaders, and the findings about them.

mod boxes;
mod broken;
mod classes;
mod conventions;
mod detection;
mod partners;
mod recorded;
mod support;
mod tables;
