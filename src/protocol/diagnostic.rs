//! Errors in scripts, shown as rustc shows them.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub file: String,
    /// Line and column count from 1. They are 0 if the file as a whole is meant.
    pub line: usize,
    pub column: usize,
    pub(super) source: Arc<str>,
    /// The script was stopped for using too much time or memory.
    pub(super) is_runaway: bool,
}

impl Diagnostic {
    pub(super) fn in_file(file: &str, message: String) -> Self {
        Self { message, file: file.to_owned(), line: 0, column: 0, source: Arc::default(), is_runaway: false }
    }

    /// The bytes of the word or string that the position points at.
    fn span(&self) -> std::ops::Range<usize> {
        let line_start: usize = self.source.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        let line = self.source[line_start..].lines().next().unwrap_or_default();
        let start = line.char_indices().nth(self.column.saturating_sub(1)).map_or(line.len(), |(at, _)| at);
        let rest = &line[start..];
        let length = match rest.chars().next() {
            Some(quote @ ('"' | '`')) => rest[1..].find(quote).map_or(rest.len(), |end| end + 2),
            _ => rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()),
        };
        line_start + start..line_start + start + length
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line == 0 {
            return write!(f, "error: {}: {}", self.file, self.message);
        }
        let snippet = Snippet::source(&*self.source)
            .path(&self.file)
            .annotation(AnnotationKind::Primary.span(self.span()));
        f.write_str(&Renderer::plain().render(&[Level::ERROR.primary_title(&self.message).element(snippet)]))
    }
}

impl std::error::Error for Diagnostic {}

/// One or more errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub(super) fn unless_empty(errors: Vec<Diagnostic>) -> Result<(), Self> {
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(only: Diagnostic) -> Self {
        Self(vec![only])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}
