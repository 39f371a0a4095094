//! The few names that rav1d takes from libc, which defines none for wasm32-unknown-unknown.
#![allow(non_camel_case_types)]

pub type intptr_t = isize;
pub type off_t = i64;
pub type ptrdiff_t = isize;
pub type uintptr_t = usize;

pub const ENOENT: i32 = 2;
pub const EIO: i32 = 5;
pub const EAGAIN: i32 = 11;
pub const ENOMEM: i32 = 12;
pub const EINVAL: i32 = 22;
pub const ERANGE: i32 = 34;
pub const ENOPROTOOPT: i32 = 92;
