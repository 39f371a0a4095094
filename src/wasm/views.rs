//! The views of an audit that the page draws.
