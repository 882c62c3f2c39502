//! What `app(...)` says about the application.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rhai::Map;

use super::ui::text_of;
use super::{Settings, cast, list, strings};
use crate::driver::TreeSource;
use crate::driver::web::{Visitor, parse_address};
use crate::protocol::seconds;
use crate::ui::{Selector, Text};

#[derive(Clone, Debug, Default)]
pub struct App {
    pub command: Vec<String>,
    pub url: Option<url::Url>,
    pub visitor: Visitor,
    pub environment: Vec<(String, Text)>,
    /// Where the command starts.
    pub directory: Option<PathBuf>,
    pub network: bool,
    pub writable: Vec<PathBuf>,
    pub ready: Option<Arc<Selector>>,
    pub start_timeout: Option<Duration>,
    pub freeze_timeout: Option<Duration>,
    pub is_in_real_time: bool,
    pub tree: Option<TreeSource>,
    /// The most actions in one sequence.
    pub length: Option<usize>,
}

impl App {
    /// Paths are relative to `folder`, the protocol's.
    pub(super) fn from_map(map: Map, folder: &Path) -> Result<Self, String> {
        let keys = [
            "command",
            "env",
            "directory",
            "network",
            "writable",
            "ready",
            "start_timeout",
            "freeze_timeout",
            "length",
            "url",
            "allow",
            "storage",
            "viewport",
            "locale",
            "trust_certificate",
            "browser",
            "tree",
            "real_time",
        ];
        let settings = Settings::new(map, &keys)?;
        let variables = settings.get::<Map>("env", "a map")?.unwrap_or_default();
        let selector = |source: &_| {
            cast::<String>(source, "a selector")?.parse::<Selector>().map_err(|error| error.to_string())
        };
        let address = |given: &str| {
            parse_address(
                folder.join(given).to_str().filter(|_| folder.join(given).is_file()).unwrap_or(given),
            )
        };
        let size = |size: &_| match list::<rhai::INT>(size, "a whole number")?[..] {
            [width @ 100..=8000, height @ 100..=8000] => Ok((width as u32, height as u32)),
            _ => Err("expected [WIDTH, HEIGHT], each between 100 and 8000".to_owned()),
        };
        let usual = Visitor::default();
        let visitor = Visitor {
            allowed: settings
                .read("allow", |all| strings(all)?.iter().map(|one| address(one)).collect())?
                .unwrap_or_default(),
            storage: settings.get::<String>("storage", "a path")?.map(|file| folder.join(file)),
            viewport: settings.read("viewport", size)?.unwrap_or(usual.viewport),
            locale: settings.get("locale", "a language tag, such as \"de-DE\"")?.unwrap_or(usual.locale),
            is_trusting: settings.get("trust_certificate", "true or false")?.unwrap_or_default(),
            browser: settings.get::<String>("browser", "a program")?.map(PathBuf::from),
        };
        Ok(Self {
            url: settings.read("url", |url| address(&cast::<String>(url, "an address")?))?,
            visitor,
            command: settings.read("command", strings)?.unwrap_or_default(),
            environment: variables
                .iter()
                .map(|(name, value)| Ok((name.to_string(), text_of(value)?)))
                .collect::<Result<_, String>>()?,
            directory: settings.get::<String>("directory", "a path")?.map(|directory| folder.join(directory)),
            network: settings.get("network", "true or false")?.unwrap_or_default(),
            writable: settings
                .read("writable", strings)?
                .iter()
                .flatten()
                .map(|path| folder.join(path))
                .collect(),
            ready: settings.read("ready", selector)?.map(Arc::new),
            start_timeout: settings.read("start_timeout", seconds)?,
            freeze_timeout: settings.read("freeze_timeout", seconds)?,
            is_in_real_time: settings.get("real_time", "true or false")?.unwrap_or_default(),
            tree: settings.read("tree", |name| {
                let expected = "\"uia\" or \"win32\"";
                cast::<String>(name, expected)?.parse().map_err(|_| format!("expected {expected}"))
            })?,
            length: settings
                .get::<rhai::INT>("length", "a whole number")?
                .map(|length| length.max(1) as usize),
        })
    }
}
