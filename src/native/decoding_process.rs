//! The decoders of `codecs/`, in a process of their own for each thread that needs them.
//!
//! They are ports of C, whose panics cannot unwind, so a bad file would otherwise end the user's process.

use batchlens::scan::codecs::{Decoded, Decoder, Pixels};
use batchlens_codec::{Failure, Header, header_and_data};
use pyo3::prelude::*;
use std::cell::Cell;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc;

/// It imports nothing but this module, and so starts in milliseconds.
const PROGRAM: &str = "import sys; sys.path.append(sys.argv[1]); import _core; _core.serve_decoders()";
/// The exit status of a process whose decoder refused the file by panicking.
const REFUSED: i32 = 65;

struct Process(Child);

thread_local! {
    static IDLE: Cell<Option<Process>> = const { Cell::new(None) };
}

/// Panics where the decoder dies of the file, as a decoder on this thread would.
pub fn decode(decoder: Decoder, file: &[u8]) -> Decoded {
    let Some(mut process) = IDLE.take().or_else(Process::start) else { return Decoded::Unsupported };
    match process.ask(decoder, file) {
        Ok(decoded) => {
            IDLE.set(Some(process));
            decoded
        }
        Err(_) if process.0.wait().is_ok_and(|status| status.code() == Some(REFUSED)) => Decoded::Refused,
        Err(error) => panic!("the decoder's process has ended: {error}"),
    }
}

impl Process {
    fn start() -> Option<Self> {
        let (python, extension) = Python::try_attach(|py| python_and_extension(py).ok())???;
        let mut command = Command::new(python);
        command.args(["-I", "-S", "-c", PROGRAM]).arg(extension.parent()?);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Process(command.spawn().ok()?);
        // Its first byte says that it has started.
        process.0.stdout.as_mut()?.read_exact(&mut [0]).ok().map(|()| process)
    }

    fn ask(&mut self, decoder: Decoder, file: &[u8]) -> io::Result<Decoded> {
        let (input, output) = self.0.stdin.as_mut().zip(self.0.stdout.as_mut()).expect("both are piped");
        send(input, [decoder as u32, file.len() as u32], file)?;
        let ([failure, width, height, channels, _], data): (Header, _) = receive(output)?;
        Ok(match failure {
            0 => Decoded::Pixels(Pixels { width, height, channels: channels as u8, data }),
            _ if failure == Failure::Refused as u32 => Decoded::Refused,
            _ => Decoded::Irregular,
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop((self.0.kill(), self.0.wait()));
    }
}

/// `None` in a frozen program, whose `sys.executable` would run that program again.
fn python_and_extension(py: Python) -> PyResult<Option<(OsString, PathBuf)>> {
    let sys = py.import("sys")?;
    let extension = py.import("batchlens._core")?.getattr("__file__")?.extract()?;
    Ok((!sys.hasattr("frozen")?).then_some((sys.getattr("executable")?.extract()?, extension)))
}

/// The last of the numbers is the length of the data.
fn send<const N: usize>(to: &mut impl Write, numbers: [u32; N], data: &[u8]) -> io::Result<()> {
    to.write_all(numbers.map(u32::to_le_bytes).as_flattened())?;
    to.write_all(data)?;
    to.flush()
}

fn receive<const N: usize>(from: &mut impl Read) -> io::Result<([u32; N], Vec<u8>)> {
    let mut numbers = [[0; 4]; N];
    from.read_exact(numbers.as_flattened_mut())?;
    let numbers = numbers.map(u32::from_le_bytes);
    let mut data = vec![0; numbers[N - 1] as usize];
    from.read_exact(&mut data).map(|()| (numbers, data))
}

/// The whole life of such a process. It ends with its input, even while a decoder is stalled.
#[pyfunction]
pub fn serve_decoders() -> io::Result<()> {
    std::panic::set_hook(Box::new(|panic| {
        process::exit(if batchlens_avif::is_refusal(panic) { REFUSED } else { 1 })
    }));
    let (requests, requested) = mpsc::channel::<([u32; 2], Vec<u8>)>();
    super::worker::spawn(move || {
        for ([decoder, _], file) in requested {
            let (header, data) = header_and_data(match decoder {
                _ if decoder == Decoder::Jpeg2000 as u32 => batchlens_jpeg2000::decode(&file),
                _ if decoder == Decoder::HevcCheck as u32 => batchlens_hevc::check(&file),
                _ => batchlens_avif::decode(&file, decoder == Decoder::LenientAvif as u32),
            });
            drop(send(&mut io::stdout(), header, &data));
        }
    })?;
    send(&mut io::stdout(), [], &[0])?;
    while receive(&mut io::stdin()).is_ok_and(|request| requests.send(request).is_ok()) {}
    process::exit(0)
}
