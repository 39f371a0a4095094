//! The system's paths and errors, in the core's terms.

use std::ffi::OsStr;
use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

/// The system's name for a failed file operation, such as ENOENT, or a phrase that reads after "the file is".
pub type Code = String;

pub fn code(error: io::Error) -> Code {
    #[cfg(unix)]
    match rustix::io::Errno::from_io_error(&error) {
        Some(rustix::io::Errno::LOOP) => return "ELOOP".into(),
        Some(rustix::io::Errno::PERM) => return "EPERM".into(),
        Some(rustix::io::Errno::MFILE) => return "EMFILE".into(),
        Some(rustix::io::Errno::NXIO) => return "ENXIO".into(),
        _ => {}
    }
    match error.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::IsADirectory => "EISDIR",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::AlreadyExists => "EEXIST",
        ErrorKind::DirectoryNotEmpty => "ENOTEMPTY",
        ErrorKind::StorageFull => "ENOSPC",
        ErrorKind::QuotaExceeded => "EDQUOT",
        ErrorKind::FileTooLarge => "EFBIG",
        ErrorKind::ReadOnlyFilesystem => "EROFS",
        ErrorKind::CrossesDevices => "EXDEV",
        ErrorKind::InvalidFilename => "ENAMETOOLONG",
        ErrorKind::InvalidInput => "EINVAL",
        ErrorKind::BrokenPipe => "EPIPE",
        _ => "EIO",
    }
    .into()
}

/// A path as the core holds it: Unicode, with `/`.
pub fn name_of(path: impl AsRef<OsStr>) -> String {
    let name = batchlens::session::names::decode(path.as_ref().as_encoded_bytes());
    if cfg!(windows) { without_verbatim_prefix(&name).replace('\\', "/") } else { name }
}

/// Windows gives a real path as `\\?\C:\data`, or on a share as `\\?\UNC\server\data`.
fn without_verbatim_prefix(name: &str) -> String {
    match name.strip_prefix(r"\\?\UNC\") {
        Some(on_share) => format!(r"\\{on_share}"),
        None => name.trim_start_matches(r"\\?\").to_owned(),
    }
}

#[cfg(unix)]
pub fn path_of(name: &str) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    std::ffi::OsString::from_vec(batchlens::session::names::encode(name)).into()
}

#[cfg(not(unix))]
pub fn path_of(name: &str) -> PathBuf {
    String::from_utf8_lossy(&batchlens::session::names::encode(name)).into_owned().into()
}

/// From the root, with `..` taken by its spelling.
pub fn absolute(name: &str) -> String {
    let whole = std::path::absolute(path_of(name)).unwrap_or_else(|_| path_of(name));
    let mut plain = PathBuf::new();
    for part in whole.components() {
        if part == std::path::Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    name_of(plain)
}

pub fn open_regular(name: &str) -> Result<(File, Metadata), Code> {
    let mut options = OpenOptions::new();
    // Without it, a FIFO that took a file's place since the listing would hold the thread for ever.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits() as i32);
    let file = options.read(true).open(path_of(name)).map_err(code)?;
    match file.metadata().map_err(code)? {
        metadata if metadata.is_file() => Ok((file, metadata)),
        metadata => Err(if metadata.is_dir() { "EISDIR" } else { "FIFO" }.into()),
    }
}

fn milliseconds(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).map_or(0.0, |since| since.as_secs_f64() * 1e3)
}

/// In milliseconds.
#[cfg(unix)]
pub fn changed_at(metadata: &Metadata) -> f64 {
    metadata.ctime() as f64 * 1e3 + metadata.ctime_nsec() as f64 / 1e6
}

#[cfg(not(unix))]
pub fn changed_at(metadata: &Metadata) -> f64 {
    metadata.modified().map_or(0.0, milliseconds)
}

/// A number that differs whenever a file's contents may. `js/node/disk-file.ts` makes the same one.
///
/// Nothing can set a ctime back, as `cp -p` and tar do an mtime. The inode tells apart files that were written in
/// one tick and then swapped. A file that has just changed can change again within the tick, so it has no number.
#[cfg(unix)]
pub fn modified(metadata: &Metadata) -> f64 {
    const COARSEST_TICK_MS: f64 = 2000.0;
    const SPREAD: u64 = 1 << 20;
    let (changed, now) = (changed_at(metadata), milliseconds(SystemTime::now()));
    if now - changed > COARSEST_TICK_MS {
        changed + (metadata.ino() % SPREAD * SPREAD) as f64
    } else {
        f64::INFINITY
    }
}

/// The standard library gives no ctime here, so only a file's hash vouches for it.
#[cfg(not(unix))]
pub fn modified(_: &Metadata) -> f64 {
    f64::INFINITY
}
