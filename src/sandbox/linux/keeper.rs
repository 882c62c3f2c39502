//! The keeper: the parent of each command, which reports how its descendants end, and ends them.
//!
//! It reads wait statuses at first hand, so a signal is never mistaken for `exit(139)`. It is a copy
//! of a threaded process that never calls `exec`, so it makes system calls only.

use std::ffi::{CStr, CString};
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, OFlags, RawDir};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::{self, CapabilitySet, ThreadNameSpaceType};

use super::activity::stat_field;
use super::namespaces::checked;
use super::tracer::{Tracer, is_from_outside};

/// Added to the wait status of a process that somebody outside the command has ended.
pub(super) const FROM_OUTSIDE: i32 = 1 << 24;

/// What a keeper needs, made ready before the fork.
pub(super) struct Orders {
    pub entrance: Option<(RawFd, ThreadNameSpaceType)>,
    pub directory: CString,
    /// Carries pairs of numbers out: first the keeper's and the command's ids, then an id and its wait
    /// status for each that ends. When the other end closes, everything is ended.
    pub line: RawFd,
    /// Where to put the state of a crashed thread. Without it nothing is traced.
    pub dump: Option<RawFd>,
}

impl Orders {
    /// Runs between `fork` and `exec`. It returns only in the process that becomes the command.
    pub fn carry_out(&self) -> io::Result<()> {
        // SAFETY: the caller keeps these open until the command has started.
        let borrow = |fd| unsafe { BorrowedFd::borrow_raw(fd) };
        if let Some((holder, kinds)) = self.entrance {
            thread::move_into_thread_name_spaces(borrow(holder), kinds)?;
            // Only a child joins the sandbox's process ids, and the keeper must be inside to get orphans.
            // SAFETY: both sides make only system calls.
            if let Some(keeper) = unsafe { fork_with(0) }? {
                detach_from_parent(&mut []);
                while matches!(process::waitpid(Some(keeper), WaitOptions::empty()), Err(Errno::INTR)) {}
                leave();
            }
        }
        process::chdir(self.directory.as_c_str())?;
        process::set_child_subreaper(Some(process::getpid()))?;
        let (gate, gate_opener) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        // SAFETY: both sides make only system calls.
        if let Some(command) = unsafe { fork_with(0) }? {
            let tracer = self.dump.map(|dump| Tracer::attach(command, borrow(dump)));
            detach_from_parent(&mut [self.line, self.dump.unwrap_or(self.line)]);
            keep(command, borrow(self.line), tracer);
        }
        // The gate closes once the keeper is ready to trace.
        drop(gate_opener);
        rustix::io::retry_on_intr(|| rustix::io::read(&gate, &mut [0; 1]))?;
        process::setsid()?;
        process::setrlimit(process::Resource::Core, process::Rlimit { current: Some(0), maximum: Some(0) })?;
        if self.entrance.is_some() { Ok(give_up_privileges()?) } else { Ok(()) }
    }
}

/// Root keeps only its right to read and write files, all of which are copies here.
fn give_up_privileges() -> Result<(), Errno> {
    for capability in (0..64).map(|bit| CapabilitySet::from_bits_retain(1 << bit)) {
        match capability {
            CapabilitySet::DAC_OVERRIDE => {}
            _ => match thread::remove_capability_from_bounding_set(capability) {
                Err(Errno::INVAL) => break,
                result => result?,
            },
        }
    }
    thread::set_no_new_privs(true)
}

fn keep(command: Pid, line: BorrowedFd, mut tracer: Option<Tracer>) -> ! {
    let report = |pair: [i32; 2]| rustix::io::write(line, pair.map(i32::to_ne_bytes).as_flattened());
    let _ = report([process::getpid(), command].map(|pid| pid.as_raw_pid()));
    let Ok(news) = child_signals() else { end_all() };
    loop {
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG | libc::__WALL) } {
            -1 => leave(),
            0 => {
                let mut awaited = [PollFd::new(&line, PollFlags::IN), PollFd::new(&news, PollFlags::IN)];
                let _ = rustix::event::poll(&mut awaited, None);
                if !awaited[0].revents().is_empty() {
                    end_all();
                }
                let _ = rustix::io::read(&news, &mut [0; size_of::<libc::signalfd_siginfo>()]);
            }
            task if libc::WIFSTOPPED(status) => {
                if let Some(tracer) = &mut tracer {
                    tracer.resume(task, status);
                }
            }
            // Threads end by the thousand, and always well.
            task if status == 0 && task != command.as_raw_pid() => {}
            task if is_from_outside(status, tracer.as_ref()) => _ = report([task, status | FROM_OUTSIDE]),
            task => _ = report([task, status]),
        }
    }
}

fn child_signals() -> Result<OwnedFd, Errno> {
    // SAFETY: the set is initialised before use, and the new descriptor is owned by nothing else.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        let fd = checked(libc::signalfd(-1, &signals, libc::SFD_NONBLOCK).into())?;
        Ok(std::os::fd::FromRawFd::from_raw_fd(fd as RawFd))
    }
}

/// Kills the keeper's children, whose own then become the keeper's, until none is left.
fn end_all() -> ! {
    loop {
        let _ = kill_children();
        let (mut status, mut options) = (0, libc::__WALL);
        loop {
            // SAFETY: `status` outlives the call, and a stopped task is one that this process traces.
            match unsafe { libc::waitpid(-1, &mut status, options) } {
                -1 => leave(),
                0 => break,
                task if libc::WIFSTOPPED(status) => {
                    _ = unsafe { libc::ptrace(libc::PTRACE_CONT, task, 0, 0) }
                }
                _ => {}
            }
            options |= libc::WNOHANG;
        }
    }
}

fn kill_children() -> Result<(), Errno> {
    let own_id = i64::from(process::getpid().as_raw_pid());
    let processes = rustix::fs::open(c"/proc", OFlags::DIRECTORY, Mode::empty())?;
    let mut listing = [MaybeUninit::uninit(); 4096];
    let mut entries = RawDir::new(processes.as_fd(), &mut listing);
    while let Some(Ok(entry)) = entries.next() {
        let id = entry.file_name().to_str().ok().and_then(|name| name.parse().ok());
        let Some(pid) = id.and_then(Pid::from_raw) else { continue };
        let mut stat = [0; 512];
        let length =
            open_in_proc(pid.as_raw_pid(), "stat").and_then(|file| rustix::io::read(file, &mut stat));
        if stat_field(&stat[..length.unwrap_or(0)], 4) == Some(own_id) {
            let _ = process::kill_process(pid, Signal::KILL);
        }
    }
    Ok(())
}

pub(super) fn open_in_proc(task: i32, file: &str) -> Result<OwnedFd, Errno> {
    let mut path = [0; 48];
    write!(&mut path[..], "/proc/{task}/{file}").map_err(|_| Errno::NAMETOOLONG)?;
    rustix::fs::open(
        CStr::from_bytes_until_nul(&path).map_err(|_| Errno::INVAL)?,
        OFlags::RDONLY,
        Mode::empty(),
    )
}

/// `fork`, into new namespaces if asked. Gives the parent the child's id.
///
/// # Safety
/// Other threads may have held locks, so the child may make nothing but system calls.
pub(super) unsafe fn fork_with(namespaces: u32) -> Result<Option<Pid>, Errno> {
    let flags = libc::c_ulong::from(namespaces) | libc::SIGCHLD as libc::c_ulong;
    // SAFETY: with no stack given, `clone` behaves as `fork`.
    checked(unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) })
        .map(|id| Pid::from_raw(id as i32))
}

/// Lets go of the parent's files, but for `kept`, and of the signals meant for it, such as Ctrl-C.
pub(super) fn detach_from_parent(kept: &mut [RawFd]) {
    let _ = process::setsid();
    kept.sort_unstable();
    let mut first = 0;
    // SAFETY: nothing in this process uses the closed files again, and the set is filled before use.
    unsafe {
        for next in kept.iter().map(|&fd| fd as u32).chain([u32::MAX]) {
            if next > first {
                libc::syscall(libc::SYS_close_range, first, next - 1, 0);
            }
            first = next.saturating_add(1);
        }
        let mut signals = std::mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &signals, std::ptr::null_mut());
    }
    // Or `pkill gallivant` would take the keepers too, and leave their children behind.
    let _ = thread::set_name(c"sandbox-keeper");
}

fn leave() -> ! {
    // SAFETY: `_exit` runs none of the parent's exit handlers.
    unsafe { libc::_exit(0) }
}
