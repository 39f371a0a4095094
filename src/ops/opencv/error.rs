//! `cv2.error`, whose text names the line of C++ that raised it.

use crate::ops::imaging::raise;
use crate::value::{Cause, Evaluated, Stop};

const RELEASE: &str = "OpenCV(5.1.0)";

/// A file with its line, and the function there.
#[derive(Clone, Copy, Debug)]
pub struct Site(pub &'static str, pub &'static str);

impl Site {
    pub fn error(self, cause: Cause, problem: &str) -> Stop {
        self.with_text(cause, &format!("{problem} in function '{}'\n", self.1))
    }

    pub fn assertion(self, cause: Cause, condition: &str) -> Stop {
        self.error(cause, &format!("(-215:Assertion failed) {condition}"))
    }

    pub fn require(self, holds: bool, cause: Cause, condition: &str) -> Evaluated<()> {
        if holds { Ok(()) } else { Err(self.assertion(cause, condition)) }
    }

    pub fn unsupported_format(self, detail: &str) -> Stop {
        self.error(
            Cause::WrongDType,
            &format!("(-210:Unsupported format or combination of formats) {detail}"),
        )
    }

    pub fn with_text(self, cause: Cause, text: &str) -> Stop {
        raise("cv2.error", cause, format!("{RELEASE} /io/opencv/modules/{}: error: {text}", self.0))
    }
}

/// The bindings try a function for arrays and then for `UMat`, and give the reason of each.
pub fn overload(function: &str, cause: Cause, reasons: [&str; 2]) -> Stop {
    let reasons: String = reasons.map(|reason| format!(">  - {reason}\n")).concat();
    let start = format!("{RELEASE} :-1: error: (-5:Bad argument) in function '{function}'");
    raise("cv2.error", cause, format!("{start}\n> Overload resolution failed:\n{reasons}"))
}

pub fn bad_argument(function: &str, reason: &str) -> Stop {
    overload(function, Cause::BadArgument, [reason; 2])
}

pub fn not_an_image(function: &str, parameter: &str, cause: Cause, reason: &str) -> Stop {
    overload(function, cause, [reason, &format!("Expected Ptr<cv::UMat> for argument '{parameter}'")])
}
