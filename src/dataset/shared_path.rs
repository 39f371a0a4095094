//! A path that points into the inventory's text, since a report can name each of a million files several times.

use serde::{Serialize, Serializer};
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

#[derive(Clone)]
pub struct SharedPath {
    pub(super) text: Arc<String>,
    pub(super) range: Range<usize>,
}

impl Deref for SharedPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text[self.range.clone()]
    }
}

impl AsRef<str> for SharedPath {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<Other: AsRef<str>> PartialEq<Other> for SharedPath {
    fn eq(&self, other: &Other) -> bool {
        **self == *other.as_ref()
    }
}

impl fmt::Debug for SharedPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

impl Serialize for SharedPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}
