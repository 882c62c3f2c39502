//! Lends the application keys of the user's registry, and gives the user their own back.

use std::io;

use windows::Win32::Foundation::ERROR_FILE_NOT_FOUND;
use windows::Win32::System::Registry::{HKEY, KEY_ALL_ACCESS, RegCopyTreeW};
use windows_registry::{CURRENT_USER, Key};

use super::{Claim, integrity};
use crate::sandbox::RegistryValue;

/// Each borrowed key has a shelf here, on which the user's own waits. Their names are in the order of borrowing.
const SHELVES: &str = r"Software\Gallivant\Borrowed";
/// What stood in a borrowed key's place after a run was killed. The user may have saved settings there since.
const DISPLACED: &str = r"Software\Gallivant\Displaced";
/// A shelf names its key in this value for as long as it holds the whole copy. So a run can be killed at any moment.
const ORIGIN: &str = "Origin";
const COPY: &str = "Key";
/// Below `Software`. Windows and other programs live on all that lies below these.
const SHARED: [&str; 5] = ["gallivant", "classes", "policies", r"microsoft\windows", r"microsoft\windows nt"];
/// The programs that come with Windows have their keys below this.
const ACCESSORIES: &str = r"microsoft\windows\currentversion\applets\";

pub(super) struct Loans {
    paths: Vec<String>,
    _claim: Claim,
}

fn lies_in(path: &str, outer: &str) -> bool {
    format!(r"{path}\").to_lowercase().starts_with(&format!(r"{outer}\").to_lowercase())
}

/// The path of an application's key, without `HKCU`.
pub(super) fn below_user(key: &str) -> io::Result<String> {
    let parts: Vec<&str> = key.split('\\').filter(|part| !part.is_empty()).collect();
    let whole = parts.join("\\").to_lowercase();
    let own =
        [r"hkcu\software\", r"hkey_current_user\software\"].iter().find_map(|root| whole.strip_prefix(root));
    let is_one_applications = |own: &str| {
        let own = own.trim_start_matches("wow6432node").trim_start_matches('\\');
        !matches!(own, "" | "microsoft")
            && (own.starts_with(ACCESSORIES) || !SHARED.iter().any(|shared| lies_in(own, shared)))
    };
    if own.is_some_and(is_one_applications) {
        return Ok(parts[1..].join("\\"));
    }
    Err(io::Error::other(format!(
        r"`{key}` is no key of one application, such as `HKCU\Software\Maker\Program`"
    )))
}

impl Loans {
    /// First puts back what a run that was killed has left on the shelves.
    pub fn open() -> io::Result<Self> {
        let claim = Claim::on("registry")?;
        give_back(|path| {
            let kept = format!(r"{DISPLACED}\{}", path.replace('\\', "/"));
            log::warn!(
                r"HKCU\{path} is put back as it was before a killed run; what stood there is in HKCU\{kept}"
            );
            replace(&kept, find(path)?)
        })?;
        Ok(Self { paths: Vec::new(), _claim: claim })
    }

    /// With `is_low`, processes of low integrity can write to the key.
    pub fn lend(&mut self, path: &str, values: &[(String, RegistryValue)], is_low: bool) -> io::Result<()> {
        if !self.paths.iter().any(|lent| lies_in(path, lent)) {
            let shelf = format!(r"{SHELVES}\{:04}", self.paths.len());
            replace(&format!(r"{shelf}\{COPY}"), find(path)?)?;
            CURRENT_USER.create(shelf)?.set_string(ORIGIN, path)?;
            self.paths.push(path.to_owned());
            replace(path, None)?;
        }
        let key = CURRENT_USER.create(path)?;
        if is_low {
            integrity::open_key(path)?;
        }
        Ok(values.iter().try_for_each(|(name, value)| match value {
            RegistryValue::Number(number) => key.set_u32(name, *number),
            RegistryValue::Text(text) => key.set_string(name, text),
        })?)
    }
}

impl Drop for Loans {
    fn drop(&mut self) {
        if let Err(error) = give_back(|_| Ok(())) {
            log::warn!(r"a registry key could not be put back, and waits in HKCU\{SHELVES}: {error}");
        }
    }
}

/// The last to be borrowed goes back first, since it may hold an earlier one. `before` is told each key's path.
fn give_back(before: impl Fn(&str) -> io::Result<()>) -> io::Result<()> {
    let Some(shelves) = find(SHELVES)? else { return Ok(()) };
    let mut names: Vec<String> = shelves.keys()?.collect();
    names.sort();
    for shelf in names.iter().rev().map(|name| format!(r"{SHELVES}\{name}")) {
        let key = CURRENT_USER.create(&shelf)?;
        if let Some(path) = unless_missing(key.get_string(ORIGIN))? {
            before(&path)?;
            replace(&path, find(&format!(r"{shelf}\{COPY}"))?)?;
            key.remove_value(ORIGIN)?;
        }
        replace(&shelf, None)?;
    }
    Ok(())
}

fn unless_missing<T>(found: windows_registry::Result<T>) -> io::Result<Option<T>> {
    match found {
        Err(error) if error.code() == ERROR_FILE_NOT_FOUND.to_hresult() => Ok(None),
        found => Ok(Some(found?)),
    }
}

fn find(path: &str) -> io::Result<Option<Key>> {
    unless_missing(CURRENT_USER.open(path))
}

/// Makes a key a copy of another, or removes it. Renaming would be simpler, but corrupts the registry of Wine.
fn replace(path: &str, with: Option<Key>) -> io::Result<()> {
    if find(path)?.is_some() {
        CURRENT_USER.remove_tree(path)?;
    }
    let Some(source) = with else { return Ok(()) };
    // The copy takes the permissions along.
    let target = CURRENT_USER.options().access(KEY_ALL_ACCESS.0).create().open(path)?;
    // SAFETY: both keys are open.
    Ok(unsafe { RegCopyTreeW(HKEY(source.as_raw()), None, HKEY(target.as_raw())) }.ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_key_of_one_application_is_lent() {
        let is_lent = |path: &str| below_user(&format!(r"HKCU\Software\{path}")).is_ok();
        let own = [r"Maker\Shop\", r"Microsoft\Notepad", r"Microsoft\Windows\CurrentVersion\Applets\Paint"];
        let shared = [
            "",
            "Microsoft",
            r"Microsoft\Windows\CurrentVersion\Run",
            r"WOW6432Node\Classes\CLSID",
            SHELVES.trim_start_matches(r"Software\"),
        ];
        assert_eq!((own.map(is_lent), shared.map(is_lent)), ([true; 3], [false; 5]));
    }

    #[test]
    fn a_second_run_cannot_borrow_meanwhile_and_nested_keys_come_back() {
        let (outer, inner) = (r"Software\GallivantLoans", r"Software\GallivantLoans\Inner");
        CURRENT_USER.create(inner).unwrap().set_u32("Mine", 7).unwrap();
        let mut loans = Loans::open().unwrap();
        [inner, outer].into_iter().try_for_each(|path| loans.lend(path, &[], false)).unwrap();
        assert!(find(inner).unwrap().is_none() && Loans::open().is_err());
        drop(loans);
        assert_eq!(CURRENT_USER.open(inner).unwrap().get_u32("Mine"), Ok(7));
        CURRENT_USER.remove_tree(outer).unwrap();
    }
}
