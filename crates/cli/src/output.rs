//! Standard output and standard error, without the panics of `println!`.

use std::io::{self, ErrorKind, Write};

/// Prints a line of results, and returns an `io::Result`.
macro_rules! say {
    ($($format:tt)*) => {
        std::io::Write::write_fmt(
            &mut $crate::output::Stdout,
            format_args!("{}\n", format_args!($($format)*)),
        )
    };
}

/// Prints a message on standard error, where a failure cannot be reported.
macro_rules! note {
    ($($format:tt)*) => {{
        let _ = std::io::Write::write_fmt(
            &mut std::io::stderr(),
            format_args!("{}\n", format_args!($($format)*)),
        );
    }};
}

/// Standard output. Once its reader has gone, as in `rutile ... | head`, it discards what is written,
/// so that the exit status is still the command's answer.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, when_closed: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(when_closed),
        other => other,
    }
}
