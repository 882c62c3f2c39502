//! A started command with all its descendants.

use std::collections::HashMap;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use windows::Win32::Foundation::{
    ERROR_ELEVATION_REQUIRED, HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_OBJECT_0,
};
use windows::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, GetExitCodeProcess, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
    WaitForSingleObject,
};
use windows::core::Owned;

use super::job::raw;
use super::{Job, Pipe, endings, integrity, refused};
use crate::sandbox::Error;
use crate::sandbox::output::Output;
use crate::ui::Health;

/// How long ended processes get to let go of their files.
const LAST_BREATH: Duration = Duration::from_secs(5);

/// A child gets every handle that can be inherited at that moment.
static STARTING: Mutex<()> = Mutex::new(());

pub type Pid = u32;

pub struct Process {
    job: Job,
    command: Pid,
    /// An exit code can be had only through a handle from before the end.
    followed: HashMap<Pid, OwnedHandle>,
    stdout: Output,
    stderr: Output,
}

impl Process {
    /// The command is held still until it is in the job, so nothing that it starts can be outside.
    pub(super) fn start(
        mut command: Command,
        handles: Vec<OwnedHandle>,
        is_isolated: bool,
    ) -> Result<Self, Error> {
        let (job, (stdout, to_stdout), (stderr, to_stderr)) = (Job::new()?, Pipe::new()?, Pipe::new()?);
        let (stdout, stderr) = (Output::collect(stdout)?, Output::collect(stderr)?);
        command.stdout(to_stdout).stderr(to_stderr).creation_flags((CREATE_SUSPENDED | CREATE_NO_WINDOW).0);
        let mut child = spawn(&mut command, handles)
            .map_err(|cause| Error::Start { program: command.get_program().display().to_string(), cause })?;
        confine(&child, &job, is_isolated).inspect_err(|_| drop(child.kill()))?;
        let command = child.id();
        Ok(Self { job, command, followed: HashMap::from([(command, child.into())]), stdout, stderr })
    }

    /// The process that was started.
    pub fn id(&self) -> Pid {
        self.command
    }

    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Sees to it that the ending of a descendant will be known.
    pub fn follow(&mut self, descendant: Pid) {
        if !self.followed.contains_key(&descendant) {
            self.followed.extend(self.job.open(descendant).map(|handle| (descendant, handle)));
        }
    }

    /// Whether the command and all its descendants have ended.
    pub fn is_over(&mut self) -> bool {
        self.job.members().is_empty()
    }

    /// Waits for the command itself to end; `None` if it has not within `limit`.
    pub fn wait(&mut self, limit: Duration) -> Option<Health> {
        self.await_ending(self.command, limit)
    }

    /// The same for a process that is followed.
    pub fn await_ending(&self, id: Pid, limit: Duration) -> Option<Health> {
        let (process, mut code) = (raw(self.followed.get(&id)?), 0);
        // SAFETY: the handle is open, and `code` is a local.
        let has_ended = unsafe {
            WaitForSingleObject(process, limit.as_millis() as u32) == WAIT_OBJECT_0
                && GetExitCodeProcess(process, &mut code).is_ok()
        };
        has_ended.then(|| endings::health(code))
    }

    /// The whole lines written since the last call, and with `all` also an unfinished one.
    /// Windows does not tell a process that was ended from one that chose to end.
    pub fn ending_from_outside(&mut self, _descendant: Option<Pid>) -> Option<Health> {
        None
    }

    pub fn stdout(&self, all: bool) -> String {
        self.stdout.take(all)
    }

    pub fn stderr(&self, all: bool) -> String {
        self.stderr.take(all)
    }
}

fn spawn(command: &mut Command, handles: Vec<OwnedHandle>) -> io::Result<Child> {
    let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
    for handle in &handles {
        // SAFETY: the handle is open.
        unsafe { SetHandleInformation(raw(handle), HANDLE_FLAG_INHERIT.0, HANDLE_FLAG_INHERIT) }?;
    }
    let child = command.spawn();
    drop(handles);
    child.map_err(explain)
}

fn explain(error: io::Error) -> io::Error {
    if error.raw_os_error() != Some(ERROR_ELEVATION_REQUIRED.0.cast_signed()) {
        return error;
    }
    io::Error::other(
        "it demands an administrator's rights, and Windows lets no input through to such a program. \
         On a throw-away machine, run Gallivant as an administrator with --no-sandbox",
    )
}

fn confine(child: &Child, job: &Job, is_isolated: bool) -> Result<(), Error> {
    if is_isolated {
        job.restrict().map_err(refused("restrict a job"))?;
        integrity::lower(child).map_err(refused("lower a program's integrity"))?;
    }
    job.admit(child).map_err(refused("put a program in a job"))?;
    Ok(resume(child.id())?)
}

/// The standard library does not hand out a child's first thread.
fn resume(process: Pid) -> io::Result<()> {
    let mut thread = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..THREADENTRY32::default() };
    // SAFETY: `thread` is a local that states its size, and both handles are new.
    unsafe {
        let threads = Owned::new(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)?);
        Thread32First(*threads, &mut thread)?;
        while thread.th32OwnerProcessID != process {
            Thread32Next(*threads, &mut thread)?;
        }
        ResumeThread(*Owned::new(OpenThread(THREAD_SUSPEND_RESUME, false, thread.th32ThreadID)?));
    }
    Ok(())
}

impl Drop for Process {
    fn drop(&mut self) {
        let (members, deadline) = (self.job.members(), Instant::now() + LAST_BREATH);
        members.iter().for_each(|&id| self.follow(id));
        self.job.end_all();
        for id in members {
            self.await_ending(id, deadline.saturating_duration_since(Instant::now()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_demands_elevation_is_refused_with_the_remedy() {
        assert!(explain(io::Error::from_raw_os_error(740)).to_string().contains("as an administrator"));
        assert_eq!(explain(io::Error::from_raw_os_error(2)).kind(), io::ErrorKind::NotFound);
    }
}
