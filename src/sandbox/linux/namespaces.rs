//! The namespaces of a sandbox, held open by their first process.
//!
//! That process is a copy of a threaded one and never calls `exec`, so it makes system calls only:
//! no allocation, no locks. When it ends, the kernel ends all others in the sandbox.

use std::ffi::CStr;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode, OFlags};
use rustix::io::Errno;
use rustix::mount::{self, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions};
use rustix::thread::ThreadNameSpaceType;

use super::keeper::{detach_from_parent, fork_with};
use super::layout::{Op, Plan};
use crate::sandbox::Error;

/// Stands in a report where the number of a failed op would.
const NO_OP: i32 = -1;

pub(super) struct Namespaces {
    holder: Pid,
    handle: OwnedFd,
    kinds: ThreadNameSpaceType,
    root: PathBuf,
    /// The holder ends when this closes.
    lifeline: UnixStream,
}

impl Namespaces {
    pub fn new(plan: &Plan, share_network: bool) -> Result<Self, Error> {
        use ThreadNameSpaceType as Kind;
        let refused = |step: &str, cause| Error::NoIsolation { step: step.to_owned(), cause };
        let mut kinds = Kind::USER | Kind::MOUNT | Kind::PROCESS_ID | Kind::INTER_PROCESS_COMMUNICATION;
        kinds.set(Kind::NETWORK, !share_network);
        let (lifeline, far_end) = UnixStream::pair()?;
        // SAFETY: the child runs `hold`, which makes only system calls and never returns.
        let holder = match unsafe { fork_with(kinds.bits()) } {
            Ok(Some(holder)) => holder,
            Ok(None) => hold(plan, far_end.as_fd(), !share_network),
            Err(cause) => return Err(refused("create namespaces", cause.into())),
        };
        drop(far_end);
        let process = Path::new("/proc").join(holder.to_string());
        let handle = process::pidfd_open(holder, PidfdFlags::empty())
            .map_err(|cause| refused("open a pidfd", cause.into()))?;
        let mut namespaces = Self { holder, handle, kinds, root: process.join("root"), lifeline };
        map_users(&process).map_err(|cause| refused("map the user", cause))?;
        namespaces.lifeline.write_all(&[0])?;
        let mut report = [[0; 4]; 2];
        namespaces.lifeline.read_exact(report.as_flattened_mut())?;
        let [op, errno] = report.map(i32::from_ne_bytes);
        if errno == 0 {
            return Ok(namespaces);
        }
        let step =
            plan.ops.get(op as usize).map_or("set up the namespaces".to_owned(), |(op, _)| describe(op));
        Err(refused(&step, io::Error::from_raw_os_error(errno)))
    }

    /// The sandbox's root, as reached from outside.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What `setns` needs to enter.
    pub fn entrance(&self) -> (BorrowedFd<'_>, ThreadNameSpaceType) {
        (self.handle.as_fd(), self.kinds)
    }
}

impl Drop for Namespaces {
    fn drop(&mut self) {
        let _ = process::pidfd_send_signal(&self.handle, Signal::KILL);
        while matches!(process::waitpid(Some(self.holder), WaitOptions::empty()), Err(Errno::INTR)) {}
    }
}

fn describe(op: &Op) -> String {
    let shown = |path: &CStr| path.to_string_lossy().trim_start_matches("/new").to_owned();
    match op {
        Op::Mount { kind, at, .. } => format!("mount {} on {}", shown(kind), shown(at)),
        Op::Bind { at, .. } | Op::BindReadOnly { at, .. } => format!("bind {}", shown(at)),
        Op::Folder(at, _) | Op::File(at, _) | Op::Link { at, .. } => format!("create {}", shown(at)),
        Op::Pivot { .. } | Op::Detach(_) => "change the root".to_owned(),
    }
}

/// The user stays who they are. Root keeps seeing every owner, or could not read other users' builds.
fn map_users(holder: &Path) -> io::Result<()> {
    std::fs::write(holder.join("setgroups"), "deny")?;
    for (map, own) in [("uid_map", process::geteuid().as_raw()), ("gid_map", process::getegid().as_raw())] {
        let known = std::fs::read_to_string(Path::new("/proc/self").join(map))?;
        let ranges = known.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let everyone: String = ranges.map(|range| format!("{0} {0} {1}\n", range[0], range[2])).collect();
        let map = holder.join(map);
        std::fs::write(&map, everyone).or_else(|_| std::fs::write(&map, format!("{own} {own} 1")))?;
    }
    Ok(())
}

fn hold(plan: &Plan, lifeline: BorrowedFd, own_network: bool) -> ! {
    detach_from_parent(&mut [lifeline.as_raw_fd()]);
    let wait = || rustix::io::retry_on_intr(|| rustix::io::read(lifeline, &mut [0; 1]));
    if wait() == Ok(1) {
        let (op, errno) =
            build(plan, own_network).err().map_or((NO_OP, 0), |(op, errno)| (op, errno.raw_os_error()));
        let _ = rustix::io::write(lifeline, [op, errno].map(i32::to_ne_bytes).as_flattened());
        let _ = wait();
    }
    // SAFETY: `_exit` runs none of the parent's exit handlers.
    unsafe { libc::_exit(0) }
}

fn build(plan: &Plan, own_network: bool) -> Result<(), (i32, Errno)> {
    // SAFETY: ignoring SIGCHLD makes the kernel reap the orphans that come to this process.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_IGN) };
    process::umask(Mode::empty());
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change(c"/", private).map_err(|errno| (NO_OP, errno))?;
    for (index, (op, required)) in plan.ops.iter().enumerate() {
        if let (Err(errno), true) = (apply(op), required) {
            return Err((index as i32, errno));
        }
    }
    if own_network { raise_loopback().map_err(|errno| (NO_OP, errno)) } else { Ok(()) }
}

fn apply(op: &Op) -> Result<(), Errno> {
    match op {
        Op::Folder(at, mode) => rustix::fs::mkdir(at, Mode::from_raw_mode(*mode)),
        Op::File(at, content) => {
            let file = rustix::fs::open(
                at,
                OFlags::CREATE | OFlags::EXCL | OFlags::WRONLY,
                Mode::from_raw_mode(0o755),
            )?;
            rustix::io::write(file, content).map(drop)
        }
        Op::Link { to, at } => rustix::fs::symlink(to, at),
        Op::Mount { kind, at, flags, options } => mount::mount(*kind, at, *kind, *flags, options.as_c_str()),
        Op::Bind { from, at } => mount::mount_bind_recursive(from, at),
        Op::BindReadOnly { from, at } => bind_read_only(from, at),
        Op::Pivot { root, old } => process::pivot_root(root, old).and_then(|()| process::chdir(c"/")),
        Op::Detach(at) => mount::unmount(at, UnmountFlags::DETACH),
    }
}

/// The tree is made read-only before it is attached, so a failure leaves nothing writable.
fn bind_read_only(from: &CStr, at: &CStr) -> Result<(), Errno> {
    let tree = mount::open_tree(CWD, from, OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::AT_RECURSIVE)?;
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let attributes = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let (flags, size) = (libc::AT_EMPTY_PATH | libc::AT_RECURSIVE, size_of_val(&attributes));
    // SAFETY: the path and the attributes outlive the call, and `size` is theirs.
    checked(unsafe {
        libc::syscall(libc::SYS_mount_setattr, tree.as_raw_fd(), c"".as_ptr(), flags, &attributes, size)
    })?;
    mount::move_mount(tree, c"", CWD, at, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)
}

fn raise_loopback() -> Result<(), Errno> {
    let socket = rustix::net::socket(rustix::net::AddressFamily::INET, rustix::net::SocketType::DGRAM, None)?;
    // SAFETY: an all-zero `ifreq` is valid, and it outlives the call.
    unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = (libc::IFF_UP | libc::IFF_RUNNING) as _;
        checked(libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request).into()).map(drop)
    }
}

/// The result of a C call that sets `errno`.
pub(super) fn checked(result: libc::c_long) -> Result<libc::c_long, Errno> {
    match result {
        -1 => Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO)),
        value => Ok(value),
    }
}
