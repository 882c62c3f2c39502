//! Memory inside the application. The common controls take pointers, and Windows does not carry those across.

use std::cell::Cell;
use std::ffi::c_void;

use windows::Win32::Foundation::{HANDLE, RECT};
use windows::Win32::System::Diagnostics::Debug::{ReadProcessMemory, WriteProcessMemory};
use windows::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, PAGE_READWRITE, VirtualAllocEx, VirtualFreeEx,
};
use windows::Win32::System::Threading::{
    IsWow64Process, OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_VM_OPERATION, PROCESS_VM_READ,
    PROCESS_VM_WRITE,
};
use windows::core::{BOOL, Owned};

use super::{Control, up_to_null};
use crate::driver::windows::tree::Unread;
use crate::ui::Rect;

/// The structure comes first, and then the text. Some messages take no size, and write up to 65,535 characters.
const STRUCTURE_BYTES: usize = 256;
const ALL_BYTES: usize = STRUCTURE_BYTES + 2 * 0x1_0000;
const READ_CHARACTERS: usize = 512;

/// A member of a structure.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Int(u32),
    Pointer(usize),
    /// A pointer to the room for text.
    Text,
    /// The size of that room.
    TextSize,
}

pub(super) struct Remote {
    control: Control,
    process: Owned<HANDLE>,
    address: *mut c_void,
    pointer_bytes: usize,
    /// A message that was not answered may still be, and must then find its memory.
    is_in_use: Cell<bool>,
}

/// Lays fields out as a C compiler does. Classic programs often have pointers of four bytes.
fn pack(fields: &[Field], text: usize, pointer_bytes: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for field in fields {
        let (value, size) = match *field {
            Field::Int(value) => (u64::from(value), 4),
            Field::TextSize => (READ_CHARACTERS as u64, 4),
            Field::Pointer(address) => (address as u64, pointer_bytes),
            Field::Text => (text as u64, pointer_bytes),
        };
        bytes.resize(bytes.len().next_multiple_of(size), 0);
        bytes.extend(&value.to_le_bytes()[..size]);
    }
    bytes
}

impl Remote {
    pub fn beside(control: Control) -> Result<Self, Unread> {
        let rights = PROCESS_VM_OPERATION | PROCESS_VM_READ | PROCESS_VM_WRITE | PROCESS_QUERY_INFORMATION;
        let mut is_narrow = BOOL(0);
        // SAFETY: the handle is new, and `is_narrow` is a local.
        let (process, address) = unsafe {
            let process =
                Owned::new(OpenProcess(rights, false, control.0.maker().1).map_err(|_| Unread::Vanished)?);
            let _ = IsWow64Process(*process, &mut is_narrow);
            let address = VirtualAllocEx(*process, None, ALL_BYTES, MEM_COMMIT, PAGE_READWRITE);
            (process, Some(address).filter(|address| !address.is_null()).ok_or(Unread::Vanished)?)
        };
        let pointer_bytes = if is_narrow.as_bool() { 4 } else { 8 };
        Ok(Self { control, process, address, pointer_bytes, is_in_use: Cell::new(false) })
    }

    /// Sends a pointer to a structure. With no fields, it is to the room for text.
    pub fn ask(&self, message: u32, first: usize, fields: &[Field]) -> Result<isize, Unread> {
        let text = self.address.addr() + STRUCTURE_BYTES;
        let mut bytes = pack(fields, text, self.pointer_bytes);
        // This also empties the text.
        bytes.resize(STRUCTURE_BYTES + 2, 0);
        // SAFETY: the pointer and size are those of `bytes`. Windows checks the other side.
        unsafe { WriteProcessMemory(*self.process, self.address, bytes.as_ptr().cast(), bytes.len(), None) }
            .map_err(|_| Unread::Vanished)?;
        let pointer = if fields.is_empty() { text } else { self.address.addr() };
        self.control.ask(message, first, pointer.cast_signed()).inspect_err(|_| self.is_in_use.set(true))
    }

    /// `T` must be valid with any bits.
    fn read<T>(&self, offset: usize, mut into: T) -> Result<T, Unread> {
        let from = self.address.wrapping_byte_add(offset);
        // SAFETY: the pointer and size are those of `into`, and the callers read plain numbers.
        let read =
            unsafe { ReadProcessMemory(*self.process, from, (&raw mut into).cast(), size_of::<T>(), None) };
        read.map(|()| into).map_err(|_| Unread::Vanished)
    }

    pub fn text(&self, message: u32, first: usize, fields: &[Field]) -> Result<String, Unread> {
        self.ask(message, first, fields)?;
        Ok(up_to_null(&self.read(STRUCTURE_BYTES, [0; READ_CHARACTERS])?))
    }

    /// An item's place on the desktop. Some messages find their question in the rectangle.
    pub fn place(&self, message: u32, first: usize, question: Field) -> Result<Rect, Unread> {
        self.ask(message, first, &[question])?;
        Ok(self.control.place(self.read(0, RECT::default())?))
    }

    /// The first numbers of the structure, as the last message has left them.
    pub fn numbers<const N: usize>(&self) -> Result<[u32; N], Unread> {
        self.read(0, [0; N])
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        if !self.is_in_use.get() {
            // SAFETY: the memory is this value's own.
            let _ = unsafe { VirtualFreeEx(*self.process, self.address, 0, MEM_RELEASE) };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use windows::Win32::UI::Controls::LVITEMW;

    use super::*;

    #[test]
    fn a_structure_is_laid_out_for_the_pointers_of_the_application() {
        let fields = [[Field::Int(0); 5].as_slice(), &[Field::Text, Field::TextSize]].concat();
        let offsets = [4, 8].map(|pointer_bytes| {
            let bytes = pack(&fields, 0xAB, pointer_bytes);
            (bytes.iter().position(|&byte| byte == 0xAB).unwrap(), bytes.len() - 4)
        });
        assert_eq!(offsets, [(20, 24), (offset_of!(LVITEMW, pszText), offset_of!(LVITEMW, cchTextMax))]);
    }
}
