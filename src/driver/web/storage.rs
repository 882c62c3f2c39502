//! Saved cookies and local storage, in the form that Playwright writes.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::driver::Error;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Storage {
    #[serde(default)]
    pub cookies: Vec<Cookie>,
    #[serde(default)]
    pub origins: Vec<Origin>,
}

/// Its expiry is left out: the server is the judge of whether a session still holds.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cookie {
    name: String,
    value: String,
    domain: String,
    #[serde(default = "root")]
    path: String,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_site: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Origin {
    pub origin: String,
    pub local_storage: Vec<Entry>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Entry {
    name: String,
    value: String,
}

fn root() -> String {
    "/".to_owned()
}

impl Storage {
    pub fn read(file: &Path) -> Result<Self, Error> {
        let bad = |why: String| {
            Error::Site(format!("{} holds no saved cookies and storage: {why}", file.display()))
        };
        let bytes = std::fs::read(file).map_err(|error| bad(error.to_string()))?;
        // Serde's own message may quote a value, and these are secrets.
        serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| {
            bad(format!(
                "expected `cookies` and `origins` as Playwright saves them, on line {}",
                error.line()
            ))
        })
    }
}
