//! Files that the operating system will not hand over.

use super::Loader;
use crate::value::{Cause, Evaluated, PyError, Stop, Value};

/// Python's exception, and the number and text of an error code.
fn errno(code: &str) -> Result<(&'static str, u8, &'static str), Stop> {
    match code {
        "ENOENT" => Ok(("FileNotFoundError", 2, "No such file or directory")),
        "EACCES" => Ok(("PermissionError", 13, "Permission denied")),
        "EISDIR" => Ok(("IsADirectoryError", 21, "Is a directory")),
        "ELOOP" => Ok(("OSError", 40, "Too many levels of symbolic links")),
        "FIFO" => Err(Stop::Unknown("reading a pipe, socket or device, which may wait for ever".into())),
        other => Err(Stop::Unknown(format!("reading a file that gave us the error {other}"))),
    }
}

fn raised(kind: &str, message: String, code: &str) -> Stop {
    let cause = if code == "ENOENT" { Cause::MissingFile } else { Cause::Unreadable };
    PyError::new(kind, message).because(cause).into()
}

/// What Python's `open` raises.
pub fn open_error(code: &str) -> Stop {
    errno(code).map_or_else(
        |unknown| unknown,
        |(kind, number, text)| raised(kind, format!("[Errno {number}] {text}: '{}'", PyError::PATH), code),
    )
}

pub fn unreadable(loader: Loader, code: &str, extension: &str) -> Evaluated {
    let (_, number, text) = errno(code)?;
    let path = PyError::PATH;
    match loader {
        Loader::Cv2 | Loader::Cv2Unchanged | Loader::Cv2Gray => Ok(Value::None),
        Loader::Torchvision | Loader::TorchvisionRgb => {
            Err(raised("RuntimeError", format!("[Errno {number}] {text}: '{path}'"), code))
        }
        Loader::Skimage if matches!(extension, "tif" | "tiff") => Err(open_error(code)),
        Loader::Skimage | Loader::Imageio if matches!(code, "ENOENT" | "ELOOP") => {
            Err(raised("FileNotFoundError", format!("No such file: '{path}'"), code))
        }
        _ => Err(open_error(code)),
    }
}
