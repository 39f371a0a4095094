//! rav1d asks for an assembler even when it assembles nothing, and the real one needs the real libc.
