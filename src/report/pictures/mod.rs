//! Thumbnails, and a picture after each transform.
