//! Thumbnails, previews and other work on one picture.
