//! The only module that talks to JavaScript.

mod convert;
mod pictures;
mod results;
mod script;
mod session;
mod views;
