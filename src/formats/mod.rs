//! The files that Gallivant reads and writes.

mod accepted;
mod flow_graph;
mod input;
mod matrix;
mod profiles;
mod selectors;
mod sequence;
mod step;
mod suite;
mod xml;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub use accepted::read_accepted;
pub use flow_graph::{flow_graph_xml, read_flow_graph};
pub use profiles::{Columns, DateOrder, Import};
pub use sequence::{Expected, Sequence};
pub use suite::{SuiteFormat, write_profiles, write_suite};

use input::read_text;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{}{}: {problem}", .file.display(), .line.map_or(String::new(), |line| format!(", line {line}")))]
    Malformed { file: PathBuf, line: Option<usize>, problem: String },
}

impl Error {
    fn in_file(file: &Path, problem: impl ToString) -> Self {
        Self::Malformed { file: file.to_owned(), line: None, problem: problem.to_string() }
    }

    fn on_line(file: &Path, line: usize, problem: impl ToString) -> Self {
        Self::Malformed { file: file.to_owned(), line: Some(line), problem: problem.to_string() }
    }

    /// For a problem at a byte of the file's text.
    fn at(file: &Path, text: &str, (offset, problem): xml::Problem) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        Self::on_line(file, before.iter().filter(|&&byte| byte == b'\n').count() + 1, problem)
    }
}

/// Text from bytes: UTF-8, or whatever a byte order mark says.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(input::NOT_TEXT.to_owned()),
    }
}

/// Writes a file so that a reader, or a crash, finds either the old content or the new.
pub fn write_whole(file: &Path, content: &[u8]) -> std::io::Result<()> {
    stream_whole(file, |out| out.write_all(content))
}

/// The same for content that is too large to hold.
pub fn stream_whole(
    file: &Path,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> std::io::Result<()> {
    let draft = file.with_added_extension("part");
    fs_err::create_dir_all(file.parent().unwrap_or(Path::new(".")))?;
    let mut out = BufWriter::new(fs_err::File::create(&draft)?);
    write(&mut out)?;
    drop(out.into_inner()?);
    fs_err::rename(draft, file)
}
