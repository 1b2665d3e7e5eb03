//! The system's C preprocessor, through which OpenTitan's forks pass their sources.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::limits;
use crate::loader::{FileSystem, Loader, normalize};
use crate::source::decode;
use crate::text;

/// No macro or header of the host may reach a program for another processor.
const FLAGS: [&str; 5] = ["-E", "-x", "assembler-with-cpp", "-undef", "-nostdinc"];
const MESSAGE_BYTES: u64 = 16 << 10;

/// What the preprocessor made of one source.
pub struct Output {
    pub text: Vec<u8>,
    /// Its warnings.
    pub messages: String,
}

/// Preprocesses the source at `path`, which holds `text`.
pub fn run(path: &Path, text: &str, macros: &[String], folders: &[PathBuf]) -> io::Result<Output> {
    let program = std::env::var("CPP").unwrap_or_default();
    let mut words = program.split_ascii_whitespace();
    let program = words.next().unwrap_or("cpp");
    let mut command = Command::new(program);
    command.args(words).args(FLAGS);
    command.args(macros.iter().map(|definition| format!("-D{definition}")));
    for folder in folders {
        command.arg("-I").arg(argument(folder));
    }
    // It reads a file itself where it can, so that `#include` searches exactly as in C.
    // It knows no UTF-16, whose bytes include zeros.
    let is_same = |bytes: Vec<u8>| !bytes.contains(&0) && decode(&bytes) == text;
    let on_disk = path.is_file() && FileSystem.load(path).is_ok_and(is_same);
    let input = match on_disk {
        true => {
            command.arg(argument(path));
            String::new()
        }
        false => {
            let folder = path.parent().unwrap_or(Path::new(""));
            command.arg("-iquote").arg(argument(folder)).arg("-");
            let name = path.to_string_lossy().replace('\\', "\\\\");
            let name = name.replace('"', "\\\"").replace('\n', "\\n");
            format!("#line 1 \"{name}\"\n{text}")
        }
    };
    let child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = child.map_err(|error| {
        io::Error::other(format!(
            "cannot run `{program}`: {error}; install it, or name another in the variable CPP"
        ))
    })?;
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(mut stdin), Some(stdout), Some(mut stderr)) = pipes else {
        unreachable!("all three are piped");
    };
    let (mut output, mut messages) = (Vec::new(), Vec::new());
    std::thread::scope(|scope| {
        // If it stops reading, its status says why.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        scope.spawn(|| {
            stderr
                .by_ref()
                .take(MESSAGE_BYTES)
                .read_to_end(&mut messages)?;
            io::copy(&mut stderr, &mut io::sink())
        });
        // Closing the pipe after this ends a preprocessor that has more to say.
        let enough_to_refuse = limits::FILE_BYTES as u64 + 1;
        stdout.take(enough_to_refuse).read_to_end(&mut output)
    })?;
    let status = child.wait()?;
    let messages = String::from_utf8_lossy(&messages).trim_end().to_owned();
    if output.len() > limits::FILE_BYTES {
        Err(io::Error::other(format!(
            "it expands to too many bytes: the limit is {}",
            limits::FILE_BYTES
        )))
    } else if status.success() {
        Ok(Output {
            text: output,
            messages,
        })
    } else {
        let report = format!("`{program}` failed ({status})\n{messages}");
        Err(io::Error::other(report.trim_end()))
    }
}

/// A path that cannot be taken for an option or a response file.
fn argument(path: &Path) -> OsString {
    match path.as_os_str().as_encoded_bytes().first() {
        None | Some(b'-' | b'@' | b'=') => Path::new(".").join(path).into(),
        Some(_) => path.into(),
    }
}

/// A line such as `# 12 "params.h" 1`, which says where the lines after it were written.
pub struct Marker {
    /// Its own line in the preprocessor's output.
    pub at: u32,
    pub path: PathBuf,
    pub line: u32,
    /// The preprocessor has just opened that file.
    pub enters: bool,
}

impl Marker {
    /// The markers of a preprocessor's output, in order.
    pub fn find(output: &str) -> Vec<Self> {
        let lines = (1..).zip(output.split('\n'));
        lines
            .filter_map(|(at, text)| Self::parse(at, text))
            .collect()
    }

    fn parse(at: u32, text: &str) -> Option<Self> {
        let (line, rest) = text.strip_prefix("# ")?.split_once(' ')?;
        let length = rest
            .starts_with('"')
            .then(|| text::quoted_length(rest.as_bytes()))?;
        let (name, flags) = rest.split_at_checked(length)?;
        let name = text::unescape(text::unquote(name)).ok()?;
        Some(Self {
            at,
            path: normalize(Path::new(&*String::from_utf8_lossy(&name))),
            line: line.parse().ok()?,
            enters: flags.starts_with(" 1"),
        })
    }
}

/// Among the comments that start a line with `#`, the first that the program would be wrong without.
/// `code` is the text without its comments.
pub fn ignored_directive<'t>(comments: &[&'t str], code: &str) -> Option<&'t str> {
    let parts = |comment: &'t str| text::split_name(&comment[1..]);
    let last_endif = comments.iter().rposition(|it| parts(it).0 == "endif");
    let words =
        std::cell::LazyCell::new(|| text::words(code).collect::<std::collections::HashSet<_>>());
    let matters = |&(index, comment): &(usize, &&'t str)| match parts(comment) {
        ("if" | "ifdef" | "ifndef", _) => Some(index) < last_endif,
        ("include", rest) => rest.starts_with(['"', '<']),
        ("define", rest) => words.contains(text::split_while(rest, text::is_word_byte).0),
        _ => false,
    };
    comments.iter().enumerate().find(matters).map(|(_, it)| *it)
}
