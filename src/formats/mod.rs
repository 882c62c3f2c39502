//! The files that Gallivant reads and writes.

mod accepted;
mod sequence;
mod xml;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use accepted::read_accepted;
pub use sequence::{Expected, Sequence};

/// No sequence or list that a person keeps comes near this.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{}{}: {problem}", .file.display(), .line.map_or(String::new(), |line| format!(", line {line}")))]
    Malformed { file: PathBuf, line: Option<usize>, problem: String },
}

/// Text from bytes: UTF-8, or whatever a byte order mark says.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err("it is not UTF-8 text; save it as UTF-8".to_owned()),
    }
}

fn read_text(file: &Path) -> Result<String, Error> {
    let malformed = |problem| Error::Malformed { file: file.to_owned(), line: None, problem };
    if fs_err::metadata(file)?.len() > LARGEST_FILE {
        return Err(malformed(format!("it is larger than {} MiB", LARGEST_FILE >> 20)));
    }
    decode(&fs_err::read(file)?).map_err(malformed)
}

/// Writes a file so that a reader, or a crash, finds either the old content or the new.
pub fn write_whole(file: &Path, content: &[u8]) -> std::io::Result<()> {
    let draft = file.with_added_extension("part");
    fs_err::create_dir_all(file.parent().unwrap_or(Path::new(".")))?;
    fs_err::File::create(&draft)?.write_all(content)?;
    fs_err::rename(draft, file)
}
