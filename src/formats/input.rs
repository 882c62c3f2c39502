//! Opens users' files as text, gzipped or not.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::Error;

/// No sequence, map or graph that a person keeps comes near this.
const LARGEST_FILE: u64 = 256 << 20;
const LONGEST_LINE: u64 = 16 << 20;
const GZIP: [u8; 2] = [0x1f, 0x8b];

pub(super) const NOT_TEXT: &str = "it is not UTF-8 text; save it as UTF-8";

/// UTF-8, or whatever a byte order mark says.
pub(super) fn open(file: &Path) -> Result<impl BufRead + use<>, Error> {
    let mut raw = BufReader::new(fs_err::File::open(file)?);
    let bytes: Box<dyn Read> = match raw.fill_buf()?.starts_with(&GZIP) {
        true => Box::new(flate2::bufread::MultiGzDecoder::new(raw)),
        false => Box::new(raw),
    };
    let text =
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(BufReader::new(text))
}

pub(super) fn read_text(file: &Path) -> Result<String, Error> {
    read_all(file, open(file)?, LARGEST_FILE)
}

pub(super) fn read_all(file: &Path, input: impl Read, limit: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(|error| Error::in_file(file, explain(&error)))?;
    if bytes.len() as u64 > limit {
        return Err(Error::in_file(file, format!("it holds more than {} MiB", limit >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let good = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        Error::at(file, &good, (good.len(), NOT_TEXT.to_owned()))
    })
}

/// Visits each line. What `visit` objects to is an error on that line.
pub(super) fn each_line(
    file: &Path,
    mut input: impl BufRead,
    mut visit: impl FnMut(&str) -> Result<(), String>,
) -> Result<(), Error> {
    let (mut chunk, mut number) = (Vec::new(), 0);
    loop {
        chunk.clear();
        let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut chunk);
        let text = match read.map_err(|error| explain(&error)) {
            Ok(0) => return Ok(()),
            Ok(length) if length as u64 == LONGEST_LINE => {
                Err(format!("it is longer than {} MiB", LONGEST_LINE >> 20))
            }
            Ok(_) => {
                str::from_utf8(&chunk).ok().filter(|text| !text.contains('\0')).ok_or(NOT_TEXT.to_owned())
            }
            Err(why) => Err(why),
        };
        // Old Macs end a line with a carriage return alone.
        for line in text.map_err(|why| Error::on_line(file, number + 1, why))?.trim_end().split('\r') {
            number += 1;
            visit(line).map_err(|why| Error::on_line(file, number, why))?;
        }
    }
}

pub(super) fn explain(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the compressed data is cut short".to_owned(),
        _ => error.to_string(),
    }
}
