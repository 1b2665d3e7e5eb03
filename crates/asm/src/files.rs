//! Reading a pass's files, each once, and through the C preprocessor where that is asked for.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::rc::Rc;

use crate::diagnostic::Fault;
use crate::loader::normalize;
use crate::pass::Pass;
use crate::source::{File, Stage, decode, with_newlines};
use crate::{limits, preprocess, text};

impl Pass<'_> {
    pub fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.settings.loader.load(path)?;
        if bytes.len() > limits::FILE_BYTES {
            return Err(io::Error::other(format!(
                "it has too many bytes: the limit is {}",
                limits::FILE_BYTES
            )));
        }
        self.statements += bytes.len() / limits::BYTES_PER_STATEMENT;
        Ok(bytes)
    }

    pub fn load(&mut self, path: &Path, stage: Stage) -> io::Result<Rc<File>> {
        let key = (path.to_owned(), stage == Stage::Preprocessed);
        if let Some(file) = self.loaded.get(&key) {
            return Ok(file.clone());
        }
        let mut bytes = self.read(path)?;
        if bytes.starts_with(b"\x7fELF") {
            return Err(io::Error::other("it is an ELF file, not assembly source"));
        } else if stage == Stage::Preprocessed {
            bytes = self.preprocess(path, &bytes)?;
        }
        let file = Rc::new(File::new(
            self.files.len() as u32,
            normalize(path),
            &bytes,
            stage,
        ));
        for header in file.markers.iter().filter(|marker| marker.enters) {
            // Through the loader, so that it knows every file that the program was built from.
            if !self.originals.contains_key(&header.path)
                && header.path.is_file()
                && let Ok(bytes) = self.read(&header.path)
            {
                let text = with_newlines(&decode(&bytes));
                self.originals.insert(header.path.clone(), text);
            }
        }
        self.files.push(file.clone());
        self.loaded.insert(key, file.clone());
        Ok(file)
    }

    fn preprocess(&mut self, path: &Path, bytes: &[u8]) -> io::Result<Vec<u8>> {
        let (settings, text) = (self.settings, decode(bytes));
        if !self.preprocessed.contains_key(path) {
            let output = preprocess::run(path, &text, &settings.macros, &settings.include_dirs)?;
            self.preprocessed.insert(path.to_owned(), output);
        }
        self.originals.insert(normalize(path), with_newlines(&text));
        let output = &self.preprocessed[path];
        if !output.messages.is_empty() {
            let warning = format!("the C preprocessor says\n{}", output.messages);
            self.report.warning(Fault::new(warning));
        }
        self.statements += output.text.len() / limits::BYTES_PER_STATEMENT;
        Ok(output.text.clone())
    }

    /// The given macros that no file and no other macro mentions.
    pub fn unused_macros(&self) -> Vec<String> {
        let definitions = self.settings.macros.iter();
        let (names, bodies): (Vec<_>, Vec<_>) = definitions
            .map(|it| text::split_while(it, text::is_word_byte))
            .unzip();
        let mut unused: BTreeSet<_> = names.into_iter().collect();
        let texts = self.originals.values().map(String::as_str).chain(bodies);
        for word in texts.flat_map(text::words) {
            unused.remove(word);
        }
        unused.into_iter().map(str::to_owned).collect()
    }
}
