//! Layouts and tables: the listings against recordings of the real loaders, and the findings about them.

mod boxes;
mod classes;
mod detection;
mod partners;
mod recorded;
mod support;
mod tables;
