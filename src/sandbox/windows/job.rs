//! A Job Object: a family of processes that ends when Gallivant lets go of it, or dies.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::sync::Arc;

use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::JobObjects::*;
use windows::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE, PROCESS_VM_READ,
    TerminateProcess,
};
use windows::core::BOOL;

use super::Pid;

const MOST_MEMBERS: usize = 1024;

#[derive(Clone)]
pub struct Job(Arc<OwnedHandle>);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_MEMBERS],
}

pub(super) fn raw(handle: &impl AsRawHandle) -> HANDLE {
    HANDLE(handle.as_raw_handle())
}

impl Job {
    pub(super) fn new() -> io::Result<Self> {
        // SAFETY: the handle is new, and has no other owner.
        let job = Self(Arc::new(unsafe { OwnedHandle::from_raw_handle(CreateJobObjectW(None, None)?.0) }));
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // A crash ends its process at once, with no dialog of Windows Error Reporting.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        job.set(JobObjectExtendedLimitInformation, &limits)?;
        Ok(job)
    }

    /// Keeps its members from the clipboard, from the settings of the desktop, and from logging off.
    pub(super) fn restrict(&self) -> io::Result<()> {
        let forbidden = JOB_OBJECT_UILIMIT_READCLIPBOARD
            | JOB_OBJECT_UILIMIT_WRITECLIPBOARD
            | JOB_OBJECT_UILIMIT_SYSTEMPARAMETERS
            | JOB_OBJECT_UILIMIT_DISPLAYSETTINGS
            | JOB_OBJECT_UILIMIT_DESKTOP
            | JOB_OBJECT_UILIMIT_EXITWINDOWS;
        self.set(
            JobObjectBasicUIRestrictions,
            &JOBOBJECT_BASIC_UI_RESTRICTIONS { UIRestrictionsClass: forbidden },
        )
    }

    fn set<T>(&self, class: JOBOBJECTINFOCLASS, value: &T) -> io::Result<()> {
        // SAFETY: the pointer and size are those of `value`.
        Ok(unsafe {
            SetInformationJobObject(
                raw(&*self.0),
                class,
                std::ptr::from_ref(value).cast(),
                size_of::<T>() as u32,
            )
        }?)
    }

    pub(super) fn admit(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        Ok(unsafe { AssignProcessToJobObject(raw(&*self.0), raw(child)) }?)
    }

    /// The processes that are alive.
    pub fn members(&self) -> Vec<Pid> {
        let mut members = Members { assigned: 0, listed: 0, ids: [0; MOST_MEMBERS] };
        let (list, size) = ((&raw mut members).cast(), size_of::<Members>() as u32);
        // SAFETY: the pointer and size are those of `members`. A list that is too long is cut, and an error.
        let _ = unsafe {
            QueryInformationJobObject(Some(raw(&*self.0)), JobObjectBasicProcessIdList, list, size, None)
        };
        members.ids.iter().take(members.listed as usize).map(|&id| id as Pid).collect()
    }

    /// `None` unless it is a member. The check is on the handle, since an id may have been given out again.
    pub(super) fn open(&self, id: Pid) -> Option<OwnedHandle> {
        let mut is_member = BOOL(0);
        // SAFETY: the handle is new, and has no other owner.
        unsafe {
            let rights =
                PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE | PROCESS_TERMINATE;
            let process = OwnedHandle::from_raw_handle(OpenProcess(rights, false, id).ok()?.0);
            IsProcessInJob(raw(&process), Some(raw(&*self.0)), &mut is_member).ok()?;
            is_member.as_bool().then_some(process)
        }
    }

    /// Ends one member. Any other process is left alone.
    pub fn end_member(&self, id: Pid) {
        if let Some(process) = self.open(id) {
            // SAFETY: the handle is open.
            let _ = unsafe { TerminateProcess(raw(&process), 0) };
        }
    }

    pub(super) fn end_all(&self) {
        // SAFETY: the handle is open.
        let _ = unsafe { TerminateJobObject(raw(&*self.0), 0) };
    }

    /// The resident memory of all members, in bytes.
    pub fn memory(&self) -> u64 {
        let resident = |process: OwnedHandle| {
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&counters) as u32;
            // SAFETY: the pointer and size are those of `counters`.
            let _ = unsafe { GetProcessMemoryInfo(raw(&process), &mut counters, size) };
            counters.WorkingSetSize as u64
        };
        self.members().into_iter().filter_map(|id| self.open(id)).map(resident).sum()
    }
}
