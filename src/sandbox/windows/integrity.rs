//! Low integrity: a process that has it can write only to what is labelled low, and sends no input to others.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::process::Child;

use windows::Win32::Foundation::{HANDLE, HLOCAL};
use windows::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, ConvertStringSidToSidW, SDDL_REVISION_1,
    SE_FILE_OBJECT, SE_OBJECT_TYPE, SE_REGISTRY_KEY, SetNamedSecurityInfoW,
};
use windows::Win32::Security::{
    EqualSid, GetLengthSid, GetSecurityDescriptorSacl, GetTokenInformation, LABEL_SECURITY_INFORMATION,
    PSECURITY_DESCRIPTOR, PSID, SID_AND_ATTRIBUTES, SetTokenInformation, TOKEN_ADJUST_DEFAULT,
    TOKEN_MANDATORY_LABEL, TOKEN_QUERY, TokenIntegrityLevel,
};
use windows::Win32::System::SystemServices::SE_GROUP_INTEGRITY;
use windows::Win32::System::Threading::OpenProcessToken;
use windows::core::{BOOL, HSTRING, Owned, w};

/// Lowers a process that has not run yet. It cannot raise itself again.
pub(super) fn lower(child: &Child) -> io::Result<()> {
    let (mut token, mut low) = (Owned::<HANDLE>::default(), PSID::default());
    // SAFETY: every pointer is to a local or to the SID, which is freed last. `read` has room for a label and its SID.
    unsafe {
        OpenProcessToken(HANDLE(child.as_raw_handle()), TOKEN_ADJUST_DEFAULT | TOKEN_QUERY, &mut *token)?;
        ConvertStringSidToSidW(w!("S-1-16-4096"), &mut low)?;
        let _sid = Owned::new(HLOCAL(low.0));
        let label = TOKEN_MANDATORY_LABEL {
            Label: SID_AND_ATTRIBUTES { Sid: low, Attributes: SE_GROUP_INTEGRITY.cast_unsigned() },
        };
        let size = size_of_val(&label) as u32 + GetLengthSid(low);
        SetTokenInformation(*token, TokenIntegrityLevel, (&raw const label).cast(), size)?;
        // Wine accepts the call, and does nothing.
        let mut read = [TOKEN_MANDATORY_LABEL::default(); 8];
        let room = size_of_val(&read) as u32;
        GetTokenInformation(*token, TokenIntegrityLevel, Some(read.as_mut_ptr().cast()), room, &mut 0)?;
        EqualSid(read[0].Label.Sid, low).map_err(|_| io::Error::other("it stays as it was"))
    }
}

/// Lets processes of low integrity write in a folder.
pub(super) fn open_folder(folder: &Path) -> io::Result<()> {
    label_low(&folder.into(), SE_FILE_OBJECT)
}

/// The same for a key below `HKEY_CURRENT_USER`.
pub(super) fn open_key(path: &str) -> io::Result<()> {
    label_low(&format!(r"CURRENT_USER\{path}").into(), SE_REGISTRY_KEY)
}

fn label_low(name: &HSTRING, kind: SE_OBJECT_TYPE) -> io::Result<()> {
    let (mut descriptor, mut label) = (PSECURITY_DESCRIPTOR::default(), std::ptr::null_mut());
    // SAFETY: `label` points into the descriptor, which is freed last.
    unsafe {
        let low_and_inherited = w!("S:(ML;OICI;NW;;;LW)");
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            low_and_inherited,
            SDDL_REVISION_1,
            &mut descriptor,
            None,
        )?;
        let _descriptor = Owned::new(HLOCAL(descriptor.0));
        GetSecurityDescriptorSacl(descriptor, &mut BOOL(0), &mut label, &mut BOOL(0))?;
        Ok(SetNamedSecurityInfoW(name, kind, LABEL_SECURITY_INFORMATION, None, None, None, Some(label))
            .ok()?)
    }
}
