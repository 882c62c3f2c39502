//! Lends the application a key of the user's registry, and gives the user their own back.

use std::io;

use windows::Win32::System::Registry::{HKEY, RegCopyTreeW};
use windows_registry::{CURRENT_USER, Key};

use super::integrity;
use crate::sandbox::RegistryValue;

/// Each borrowed key has a shelf here, on which the user's own waits.
const SHELVES: &str = r"Software\Gallivant\Borrowed";
/// A shelf has this value for as long as it holds the whole copy. So a run can be killed at any moment.
const IS_WHOLE: &str = "IsWhole";
const COPY: &str = "Key";
/// Windows and other programs live on these.
const SHARED: [&str; 7] = [
    r"software\gallivant",
    r"software\microsoft",
    r"software\microsoft\windows",
    r"software\microsoft\windows nt",
    r"software\classes",
    r"software\policies",
    r"software\wow6432node",
];

pub(super) struct BorrowedKey {
    path: String,
}

/// The path of an application's key, without `HKCU`.
pub(super) fn below_user(key: &str) -> io::Result<String> {
    let parts: Vec<&str> = key.split('\\').filter(|part| !part.is_empty()).collect();
    let is = |part: &str, name: &str| part.eq_ignore_ascii_case(name);
    match parts[..] {
        [root, software, _, ..]
            if (is(root, "HKCU") || is(root, "HKEY_CURRENT_USER")) && is(software, "Software") =>
        {
            Some(parts[1..].join("\\")).filter(|path| !SHARED.iter().any(|shared| is(path, shared)))
        }
        _ => None,
    }
    .ok_or_else(|| {
        io::Error::other(format!(
            r"`{key}` is no key of one application, such as `HKCU\Software\Maker\Program`"
        ))
    })
}

pub(super) fn set(path: &str, values: &[(String, RegistryValue)]) -> io::Result<()> {
    let key = CURRENT_USER.create(path)?;
    Ok(values.iter().try_for_each(|(name, value)| match value {
        RegistryValue::Number(number) => key.set_u32(name, *number),
        RegistryValue::Text(text) => key.set_string(name, text),
    })?)
}

impl BorrowedKey {
    /// With `is_low`, processes of low integrity can write to the new key.
    pub fn take(path: &str, is_low: bool) -> io::Result<Self> {
        let shelf = shelf_of(path);
        // If it is whole, a run that was killed has left its own key in the user's place.
        if CURRENT_USER.create(&shelf)?.get_u32(IS_WHOLE).is_err() {
            replace(&format!(r"{shelf}\{COPY}"), CURRENT_USER.open(path).ok())?;
            CURRENT_USER.create(&shelf)?.set_u32(IS_WHOLE, 1)?;
        }
        let borrowed = Self { path: path.to_owned() };
        replace(path, None)?;
        CURRENT_USER.create(path)?;
        if is_low {
            integrity::open_key(path)?;
        }
        Ok(borrowed)
    }

    /// Whether a key is this one, or lies below it.
    pub fn holds(&self, path: &str) -> bool {
        format!(r"{path}\").to_lowercase().starts_with(&format!(r"{}\", self.path).to_lowercase())
    }

    fn give_back(&self) -> io::Result<()> {
        let shelf = shelf_of(&self.path);
        replace(&self.path, CURRENT_USER.open(format!(r"{shelf}\{COPY}")).ok())?;
        CURRENT_USER.create(&shelf)?.remove_value(IS_WHOLE)?;
        replace(&shelf, None)
    }
}

fn shelf_of(path: &str) -> String {
    format!(r"{SHELVES}\{}", path.replace('\\', "/"))
}

/// Makes a key a copy of another, or removes it. Renaming would be simpler, but corrupts the registry of Wine.
fn replace(path: &str, with: Option<Key>) -> io::Result<()> {
    if CURRENT_USER.open(path).is_ok() {
        CURRENT_USER.remove_tree(path)?;
    }
    let Some(source) = with else { return Ok(()) };
    let target = CURRENT_USER.create(path)?;
    // SAFETY: both keys are open.
    Ok(unsafe { RegCopyTreeW(HKEY(source.as_raw()), None, HKEY(target.as_raw())) }.ok()?)
}

impl Drop for BorrowedKey {
    fn drop(&mut self) {
        if let Err(error) = self.give_back() {
            log::warn!(r"HKCU\{} could not be put back, and waits in HKCU\{SHELVES}: {error}", self.path);
        }
    }
}
