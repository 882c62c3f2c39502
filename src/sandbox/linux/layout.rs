//! Plans the files that a sandbox shows.
//!
//! The user's folders appear under an overlay. It sends every write to memory, and it cuts off the
//! sockets and pipes in them, which a read-only mount would leave open.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::mount::MountFlags;

use crate::sandbox::Policy;

pub(super) const HOME: &str = "/home/gallivant";
pub(super) const RUNTIME: &str = "/run/gallivant";

/// System trees hold no sockets, and programs start sooner from them without an overlay.
const READ_ONLY: [&str; 10] =
    ["/usr", "/etc", "/sys", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix", "/snap"];
const REPLACED: [&str; 5] = ["/proc", "/dev", "/run", "/boot", "/lost+found"];
const DEVICES: [&str; 5] = ["null", "zero", "full", "random", "urandom"];
/// A file dialog could open these, and a report would then show them.
const CREDENTIALS: [&str; 15] = [
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube",
    ".docker",
    ".netrc",
    ".git-credentials",
    ".password-store",
    ".mozilla",
    ".config/gcloud",
    ".config/gh",
    ".config/chromium",
    ".config/google-chrome",
    ".local/share/keyrings",
];

/// One system call, with its arguments ready: the process that makes it may not allocate.
#[derive(Debug)]
pub(super) enum Op {
    Folder(CString, u32),
    File(CString, Vec<u8>),
    Link { to: CString, at: CString },
    Mount { kind: &'static std::ffi::CStr, at: CString, flags: MountFlags, options: CString },
    Bind { from: CString, at: CString },
    BindReadOnly { from: CString, at: CString },
    Pivot { root: CString, old: CString },
    Detach(CString),
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// With whether each must succeed.
    pub ops: Vec<(Op, bool)>,
    mount_points: Vec<PathBuf>,
    /// The paths that the application must be able to use.
    needed: Vec<PathBuf>,
    layers: usize,
}

/// The host's root is at `/old` and the sandbox's at `/new` while the plan runs.
pub(super) fn plan(policy: &Policy) -> io::Result<Plan> {
    let data =
        policy.data.iter().chain([&policy.directory]).map(PathBuf::as_path).chain([Path::new("/var/tmp")]);
    let needed = data.filter_map(|path| path.canonicalize().ok()).collect();
    let mut plan = Plan { mount_points: mount_points()?, needed, ..Plan::default() };
    plan.must(memory(c_path("/tmp"), 0o755));
    plan.ops
        .extend(["/tmp/old", "/tmp/new", "/tmp/layers"].map(|path| (Op::Folder(c_path(path), 0o755), true)));
    plan.must(Op::Pivot { root: c_path("/tmp"), old: c_path("/tmp/old") });
    plan.must(memory(c_path("/new"), 0o755));
    plan.show_entries(Path::new("/"));
    plan.let_write_in_system_trees();
    plan.add_devices();
    plan.add_private_folders();
    plan.add_account();
    if policy.network {
        plan.add_name_servers();
    }
    for folder in &policy.writable {
        let folder = fs_err::canonicalize(folder)?;
        plan.add_folders(&folder);
        plan.must(Op::Bind { from: old(&folder), at: new(&folder) });
    }
    let credentials =
        std::env::home_dir().into_iter().flat_map(|home| CREDENTIALS.map(|name| home.join(name)));
    credentials.chain(policy.hidden.iter().cloned()).for_each(|path| plan.hide(&path));
    plan.must(Op::Pivot { root: c_path("/new"), old: c_path("/new/run/old") });
    plan.must(Op::Detach(c_path("/run/old")));
    Ok(plan)
}

impl Plan {
    fn must(&mut self, op: Op) {
        self.ops.push((op, true));
    }

    fn may(&mut self, op: Op) {
        self.ops.push((op, false));
    }

    fn show_entries(&mut self, folder: &Path) {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            if REPLACED.iter().any(|replaced| path == Path::new(replaced)) {
                continue;
            } else if let Ok(to) = std::fs::read_link(&path) {
                self.may(Op::Link { to: c_path(to), at: new(&path) });
            } else if kind.is_file() {
                self.show_file(&path);
            } else if kind.is_dir() {
                self.show_folder(&path);
            }
        }
    }

    fn show_file(&mut self, file: &Path) {
        let is_data = self.needed.iter().any(|needed| needed == file);
        match is_data.then(|| std::fs::read(file).ok()).flatten() {
            Some(content) => self.must(Op::File(new(file), content)),
            None => {
                self.may(Op::File(new(file), Vec::new()));
                self.bind_read_only(file);
            }
        }
    }

    fn show_folder(&mut self, folder: &Path) {
        self.may(Op::Folder(new(folder), 0o755));
        if READ_ONLY.iter().any(|system| folder == Path::new(system)) {
            self.bind_read_only(folder);
        } else if self.has_mounts_below(folder) {
            // The kernel refuses an overlay that would uncover what lies beneath a mount.
            self.show_entries(folder);
        } else {
            self.overlay(folder);
        }
    }

    fn has_mounts_below(&self, folder: &Path) -> bool {
        self.mount_points.iter().any(|point| point != folder && point.starts_with(folder))
    }

    fn bind_read_only(&mut self, path: &Path) {
        self.may(Op::BindReadOnly { from: old(path), at: new(path) });
    }

    /// A folder that cannot be overlaid stays empty.
    fn overlay(&mut self, folder: &Path) {
        self.layers += 1;
        let (upper, work) = (format!("/layers/{}", self.layers), format!("/layers/{}-work", self.layers));
        self.must(Op::Folder(c_path(&work), 0o700));
        // The kernel cannot copy up a folder of another owner, so the way to the data is made ahead.
        let mut way: Vec<&Path> =
            self.needed.iter().flat_map(|path| path.ancestors()).chain([folder]).collect();
        way.retain(|path| path.starts_with(folder) && path.is_dir());
        way.sort();
        way.dedup();
        for path in way {
            let mode = path.metadata().map_or(0o755, |found| found.mode() & 0o7777 | 0o700);
            let copy = Path::new(&upper).join(path.strip_prefix(folder).unwrap_or(path));
            self.ops.push((Op::Folder(c_path(copy), mode), true));
        }
        let mut options = b"lowerdir=".to_vec();
        for &byte in old(folder).as_bytes() {
            options.extend(matches!(byte, b',' | b':' | b'\\').then_some(b'\\').into_iter().chain([byte]));
        }
        options.extend(format!(",upperdir={upper},workdir={work},userxattr").bytes());
        let options = c_path(OsStr::from_bytes(&options));
        let is_needed = self.needed.iter().any(|path| path.starts_with(folder));
        let flags = MountFlags::NOSUID | MountFlags::NODEV;
        self.ops.push((Op::Mount { kind: c"overlay", at: new(folder), flags, options }, is_needed));
    }

    fn let_write_in_system_trees(&mut self) {
        let folders = self.needed.iter().filter_map(|path| path.ancestors().find(|above| above.is_dir()));
        let mut folders: Vec<PathBuf> = folders.map(Path::to_owned).collect();
        folders.retain(|folder| ["/usr", "/etc"].iter().any(|system| folder.starts_with(system)));
        folders.retain(|folder| !self.has_mounts_below(folder));
        folders.sort();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        folders.iter().for_each(|folder| self.overlay(folder));
    }

    fn add_devices(&mut self) {
        let inert = MountFlags::NOSUID | MountFlags::NOEXEC;
        self.add_folders(Path::new("/proc"));
        self.must(Op::Mount {
            kind: c"proc",
            at: new("/proc"),
            flags: inert | MountFlags::NODEV,
            options: c"".into(),
        });
        // Root may write to these without any capability.
        for knobs in ["/proc/sys", "/proc/sysrq-trigger", "/proc/irq", "/proc/bus"] {
            if Path::new(knobs).exists() {
                self.must(Op::BindReadOnly { from: new(knobs), at: new(knobs) });
            }
        }
        self.add_folders(Path::new("/dev/pts"));
        let options = c"newinstance,ptmxmode=0666,mode=620".into();
        self.may(Op::Mount { kind: c"devpts", at: new("/dev/pts"), flags: inert, options });
        for device in DEVICES.map(|name| Path::new("/dev").join(name)) {
            self.must(Op::File(new(&device), Vec::new()));
            self.must(Op::Bind { from: old(&device), at: new(&device) });
        }
        let links = [
            ("pts/ptmx", "/dev/ptmx"),
            ("/proc/self/fd", "/dev/fd"),
            ("fd/0", "/dev/stdin"),
            ("fd/1", "/dev/stdout"),
            ("fd/2", "/dev/stderr"),
        ];
        self.ops.extend(links.map(|(to, at)| (Op::Link { to: c_path(to), at: new(at) }, true)));
    }

    fn add_private_folders(&mut self) {
        self.add_folders(Path::new("/run/old"));
        for (folder, mode) in
            [(HOME, 0o700), (RUNTIME, 0o700), ("/dev/shm", 0o1777), ("/tmp/.X11-unix", 0o1777)]
        {
            self.add_folders(Path::new(folder));
            self.must(memory(new(folder), mode));
        }
    }

    /// Some programs ask the account, not `HOME`, where home is.
    fn add_account(&mut self) {
        let (user, group) = (rustix::process::getuid().as_raw(), rustix::process::getgid().as_raw());
        let name = std::env::var("USER").unwrap_or_else(|_| "gallivant".to_owned());
        let mut accounts = format!("{name}:x:{user}:{group}::{HOME}:/bin/sh\n").into_bytes();
        accounts.extend(std::fs::read("/etc/passwd").unwrap_or_default());
        self.must(Op::File(c_path("/layers/passwd"), accounts));
        self.may(Op::Bind { from: c_path("/layers/passwd"), at: new("/etc/passwd") });
    }

    fn add_name_servers(&mut self) {
        if let Ok(file) = std::fs::canonicalize("/etc/resolv.conf")
            && let (true, Some(folder)) = (file.starts_with("/run"), file.parent())
        {
            self.add_folders(folder);
            self.show_file(&file);
        }
    }

    fn add_folders(&mut self, path: &Path) {
        let mut way: Vec<_> =
            path.ancestors().map(|folder| (Op::Folder(new(folder), 0o755), false)).collect();
        way.reverse();
        self.ops.extend(way);
    }

    fn hide(&mut self, path: &Path) {
        let Ok(path) = path.canonicalize() else { return };
        if self.needed.iter().any(|needed| needed.starts_with(&path)) {
            return;
        }
        self.may(if path.is_dir() {
            memory(new(&path), 0o755)
        } else {
            Op::Bind { from: old("/dev/null"), at: new(&path) }
        });
    }
}

fn memory(at: CString, mode: u32) -> Op {
    let options = c_path(format!("mode={mode:o},size=20%"));
    Op::Mount { kind: c"tmpfs", at, flags: MountFlags::NOSUID | MountFlags::NODEV, options }
}

fn mount_points() -> io::Result<Vec<PathBuf>> {
    let table = fs_err::read("/proc/self/mountinfo")?;
    let escape = regex::bytes::Regex::new(r"\\([0-3])([0-7])([0-7])").expect("the pattern is valid");
    let byte =
        |digits: &regex::bytes::Captures| [(1..=3).fold(0, |sum, place| sum * 8 + (digits[place][0] - b'0'))];
    let points =
        table.split(|&byte| byte == b'\n').filter_map(|line| line.split(|&byte| byte == b' ').nth(4));
    Ok(points
        .map(|point| std::ffi::OsString::from_vec(escape.replace_all(point, byte).into_owned()).into())
        .collect())
}

fn c_path(path: impl AsRef<OsStr>) -> CString {
    CString::new(path.as_ref().as_bytes()).expect("a path of the file system holds no NUL")
}

fn under(root: &str, path: &Path) -> CString {
    c_path(Path::new(root).join(path.strip_prefix("/").unwrap_or(path)))
}

fn old(path: impl AsRef<Path>) -> CString {
    under("/old", path.as_ref())
}

fn new(path: impl AsRef<Path>) -> CString {
    under("/new", path.as_ref())
}
