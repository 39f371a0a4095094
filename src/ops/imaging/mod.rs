//! What the image libraries have in common.
