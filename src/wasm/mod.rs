//! The only module that talks to JavaScript.

mod archive;
mod conclusion;
mod convert;
mod facts_file;
mod pictures;
mod results;
mod scanner;
mod script;
mod session;
mod views;
