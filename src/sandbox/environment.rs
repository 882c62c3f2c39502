//! The variables that a sandboxed program starts with.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;

use super::platform::{SYSTEM_VARIABLES, folder_variables};

/// What a build needs to find its parts. All else could hold a secret or lead to the user's session.
const INHERITED: [&str; 18] = [
    "PATH",
    "GI_TYPELIB_PATH",
    "GSETTINGS_SCHEMA_DIR",
    "QT_PLUGIN_PATH",
    "QML2_IMPORT_PATH",
    "PYTHONPATH",
    "PYTHONHOME",
    "PYTHONUSERBASE",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "JAVA_HOME",
    "CLASSPATH",
    "NODE_PATH",
    "DOTNET_ROOT",
    "CARGO_HOME",
    "RUSTUP_HOME",
];

/// Tools that would look for themselves in the fresh home, and not be there.
const UNDER_REAL_HOME: [(&str, &str); 3] =
    [("PYTHONUSERBASE", ".local"), ("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")];

const FIXED: [(&str, &str); 7] = [
    ("LANG", "C.UTF-8"),
    ("TZ", "UTC"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUNBUFFERED", "1"),
    // These two put a stack on stderr when the program crashes.
    ("PYTHONFAULTHANDLER", "1"),
    ("RUST_BACKTRACE", "1"),
    // The leak check cannot run in a traced process, and would fail every clean exit.
    ("ASAN_OPTIONS", "detect_leaks=0"),
];

pub(super) fn fresh(home: &Path, runtime: &Path) -> BTreeMap<OsString, OsString> {
    let mut variables = BTreeMap::new();
    if let Some(real_home) = env::home_dir() {
        variables.extend(UNDER_REAL_HOME.map(|(name, folder)| (name.into(), real_home.join(folder).into())));
    }
    let inherited = INHERITED.iter().chain(SYSTEM_VARIABLES);
    variables.extend(inherited.filter_map(|name| Some((name.into(), env::var_os(name)?))));
    variables.extend(FIXED.map(|(name, value)| (name.into(), value.into())));
    variables.insert("HOME".into(), home.into());
    variables
        .extend(folder_variables(home, runtime).into_iter().map(|(name, path)| (name.into(), path.into())));
    variables
}
