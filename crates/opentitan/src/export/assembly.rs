//! An image as flat assembly that keeps the comments of its sources.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use rutile_isa::{Comments, Memory, Origin, Program, SymbolKind};
use rutile_targets::otbn::firmware::built_in_source;
use rutile_targets::{Error, Settings};

use super::{App, meaning};

pub fn flat(app: &App, settings: &Settings) -> Result<String, Error> {
    let paths = app.program.source_map.files.iter();
    let texts = paths.map(|path| source_text(Path::new(path), settings));
    let texts = texts.collect::<Result<Vec<_>, _>>()?;
    let mut commentator = Commentator {
        program: &app.program,
        files: texts
            .iter()
            .map(|text| text.lines().map(str::trim).collect())
            .collect(),
        previous: None,
        explained: HashSet::new(),
    };

    let mut lines = Vec::from(app.title());
    lines.extend([
        String::new(),
        "Macros are expanded and addresses are final, so link this file alone. Beside each"
            .to_owned(),
        "instruction is the statement that it came from.".to_owned(),
        String::new(),
        "The host pads byte strings with zeros to 32-byte boundaries at both ends.".to_owned(),
    ]);
    lines.extend(app.image.buffers.iter().map(|it| {
        format!(
            "  {:<14} {:#06x} {:>5} bytes  {}",
            it.field.name,
            it.address,
            it.field.bytes,
            meaning(it)
        )
    }));
    let head: String = lines
        .iter()
        .map(|line| format!("# {line}").trim_end().to_owned() + "\n")
        .collect();
    let listing = app
        .machine
        .listing(&app.program, |address| commentator.at(address));
    Ok(head + "\n" + &listing)
}

fn source_text(path: &Path, settings: &Settings) -> Result<String, Error> {
    let text = match settings.firmware {
        Some(_) => fs::read(path).map(|bytes| rutile_text::decode(&bytes).into_owned()),
        None => built_in_source(path)
            .map(str::to_owned)
            .ok_or(ErrorKind::NotFound.into()),
    };
    text.map_err(|error| Error::Firmware(format!("cannot read {}: {error}", path.display())))
}

struct Commentator<'a> {
    program: &'a Program,
    files: Vec<Vec<&'a str>>,
    /// The last instruction's own line, and the line outside all macros that led to it.
    previous: Option<(Origin, Origin)>,
    /// The files and lines whose comments have been shown. Repeats and macros show them once.
    explained: HashSet<(u32, u32)>,
}

impl Commentator<'_> {
    fn at(&mut self, address: u32) -> Comments {
        let map = &self.program.source_map;
        let mut comments = Comments::default();
        let Some(origin) = map.origin(address) else {
            return comments;
        };
        let outer = map.macro_chain(origin).last().map_or(origin, |it| it.call);
        let previous = self.previous.replace((origin, outer));

        (comments.heading, comments.above) = self.comments_before(outer);
        if outer != origin && previous.is_none_or(|(_, before)| before != outer) {
            comments.above.push(self.statement(outer));
        }
        let calls = Vec::from_iter(map.macro_chain(origin).map(|it| it.call));
        for &inner in calls.iter().rev().chain([&origin]).skip(1) {
            let (heading, above) = self.comments_before(inner);
            comments.above.extend(heading.into_iter().chain(above));
        }
        let starts_function = self.program.symbols.iter().any(|it| {
            (it.memory, it.kind, it.address) == (Memory::Imem, SymbolKind::Function, address)
        });
        match starts_function {
            true => comments
                .heading
                .push(format!("From {}", map.describe(outer))),
            false => comments
                .above
                .splice(..0, comments.heading.drain(..))
                .for_each(drop),
        }
        let declassified = self
            .program
            .declassifications
            .iter()
            .filter(|it| it.address == address);
        comments
            .above
            .extend(declassified.map(|it| self.statement(it.origin)));
        if previous.is_none_or(|(before, _)| before != origin) {
            comments.beside = self.statement(origin);
        }
        comments
    }

    fn lines_to(&self, origin: Origin) -> &[&str] {
        let lines = &self.files[origin.file as usize];
        lines.get(..origin.line as usize).unwrap_or_default()
    }

    fn statement(&self, origin: Origin) -> String {
        let line = self.lines_to(origin).last().unwrap_or(&"");
        Vec::from_iter(line.split_whitespace()).join(" ")
    }

    /// The comments that lead up to a line: those above a `.func` or `.macro`, and those below it.
    fn comments_before(&mut self, origin: Origin) -> (Vec<String>, Vec<String>) {
        let (mut heading, mut above) = (Vec::new(), Vec::new());
        if !self.explained.insert((origin.file, origin.line)) {
            return (heading, above);
        }
        let mut in_heading = false;
        for line in self.lines_to(origin).iter().rev().skip(1) {
            if let Some(comment) = line.strip_prefix('#') {
                let comment = comment.strip_prefix(' ').unwrap_or(comment).to_owned();
                if in_heading { &mut heading } else { &mut above }.insert(0, comment);
            } else if line.starts_with(".func") || line.starts_with(".macro") {
                in_heading = true;
            } else if ends_search(line, in_heading) {
                break;
            }
        }
        (heading, above)
    }
}

/// Comments reach over labels and over directives that emit nothing. A routine's heading does not
/// reach over an empty line.
fn ends_search(line: &str, in_heading: bool) -> bool {
    let is_label = line.ends_with(':');
    let is_silent =
        line.starts_with('.') && !line.starts_with(".end") && !line.starts_with(".else");
    if line.is_empty() {
        in_heading
    } else {
        !is_label && !is_silent
    }
}
