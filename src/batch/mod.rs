//! Sampler order, collation, and the odds of failing under a shuffle.
