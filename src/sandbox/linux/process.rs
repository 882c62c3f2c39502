//! A started command with all its descendants.

use std::collections::HashMap;
use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::keeper::{FROM_OUTSIDE, Orders};
use super::namespaces::Namespaces;
use super::{Pipe, stack};
use crate::sandbox::output::Output;
use crate::ui::Health;

/// A process id, as seen inside the sandbox.
pub type Pid = i32;

pub struct Process {
    child: Child,
    line: UnixStream,
    keeper: Pid,
    command: Pid,
    /// The wait status of the command, and of each descendant that ended badly.
    endings: HashMap<Pid, ExitStatus>,
    is_over: bool,
    earlier_memory_kills: Option<u64>,
    stdout: Output,
    stderr: Output,
    dump: Option<File>,
    /// Where the sandbox's files are reached.
    root: PathBuf,
}

impl Process {
    pub(super) fn start(
        mut command: Command,
        directory: &Path,
        namespaces: Option<&Namespaces>,
        traced: bool,
    ) -> io::Result<Self> {
        let (mut line, far_end) = UnixStream::pair()?;
        let dump =
            traced.then(|| rustix::fs::memfd_create("dump", rustix::fs::MemfdFlags::CLOEXEC)).transpose()?;
        let orders = Orders {
            entrance: namespaces.map(Namespaces::entrance).map(|(holder, kinds)| (holder.as_raw_fd(), kinds)),
            directory: CString::new(directory.as_os_str().as_bytes())?,
            line: far_end.as_raw_fd(),
            dump: dump.as_ref().map(AsRawFd::as_raw_fd),
        };
        // SAFETY: the orders make only system calls, on descriptors that stay open until `spawn` returns.
        unsafe { command.pre_exec(move || orders.carry_out()) };
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        drop(far_end);
        let (keeper, command) = read_pair(&mut line)?;
        Ok(Self {
            stdout: Output::collect(Pipe::new(child.stdout.take().expect("stdout is piped"))?)?,
            stderr: Output::collect(Pipe::new(child.stderr.take().expect("stderr is piped"))?)?,
            root: namespaces.map_or(Path::new("/"), Namespaces::root).to_owned(),
            dump: dump.map(File::from),
            endings: HashMap::new(),
            is_over: false,
            earlier_memory_kills: memory_kills(),
            child,
            line,
            keeper,
            command,
        })
    }

    pub(super) fn keeper(&self) -> Pid {
        self.keeper
    }

    /// The process that was started.
    pub fn id(&self) -> Pid {
        self.command
    }

    /// Whether the command and all its descendants have ended.
    pub fn is_over(&mut self) -> bool {
        while self.listen(Duration::ZERO) {}
        self.is_over
    }

    /// Waits for the command itself to end; `None` if it has not within `limit`.
    pub fn wait(&mut self, limit: Duration) -> Option<Health> {
        let deadline = Instant::now() + limit;
        while !self.endings.contains_key(&self.command)
            && self.listen(deadline.saturating_duration_since(Instant::now()))
        {}
        self.ending_of(self.command)
    }

    /// How the command ended, or a descendant that failed.
    pub fn ending_of(&mut self, pid: Pid) -> Option<Health> {
        self.is_over();
        let status = self.endings.get(&pid)?;
        let Some(signal) = status.signal() else { return status.code().map(Health::Exited) };
        let name = signal_hook::low_level::signal_name(signal);
        let stack = self.dump.as_ref().and_then(|dump| stack::unwind(dump, &self.root)).unwrap_or_default();
        Some(Health::Killed { signal: name.map_or_else(|| format!("signal {signal}"), str::to_owned), stack })
    }

    /// The ending of the command or this descendant, or with `None` of any, if somebody else brought it about.
    /// One that may have run the machine out of memory has itself to blame.
    pub fn ending_from_outside(&mut self, descendant: Option<Pid>) -> Option<Health> {
        self.is_over();
        let matters = |pid| pid == self.command || descendant.is_none_or(|descendant| pid == descendant);
        let (&pid, _) = self
            .endings
            .iter()
            .find(|&(&pid, status)| matters(pid) && status.into_raw() & FROM_OUTSIDE != 0)?;
        self.ending_of(pid).filter(|_| memory_kills() == self.earlier_memory_kills)
    }

    /// The whole lines written since the last call, and with `all` also an unfinished one.
    pub fn stdout(&self, all: bool) -> String {
        self.stdout.take(all)
    }

    pub fn stderr(&self, all: bool) -> String {
        self.stderr.take(all)
    }

    /// Takes one report from the keeper, if one comes in time.
    fn listen(&mut self, patience: Duration) -> bool {
        let mut awaited = [rustix::event::PollFd::new(&self.line, rustix::event::PollFlags::IN)];
        let poll = || rustix::event::poll(&mut awaited, patience.try_into().ok().as_ref());
        if self.is_over || rustix::io::retry_on_intr(poll) != Ok(1) {
            return false;
        }
        match read_pair(&mut self.line) {
            Ok((pid, status)) => drop(self.endings.insert(pid, ExitStatus::from_raw(status))),
            Err(_) => self.is_over = true,
        }
        !self.is_over
    }
}

/// How many processes the kernel has ended for want of memory.
fn memory_kills() -> Option<u64> {
    let counts = std::fs::read_to_string("/proc/vmstat").ok()?;
    counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

fn read_pair(line: &mut UnixStream) -> io::Result<(i32, i32)> {
    let mut pair = [[0; 4]; 2];
    line.read_exact(pair.as_flattened_mut())?;
    Ok(pair.map(i32::from_ne_bytes).into())
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.line.shutdown(std::net::Shutdown::Both);
        let _ = self.child.wait();
    }
}
