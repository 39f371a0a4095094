//! The bridge that Python stand-ins call, and the events of a dry run.
