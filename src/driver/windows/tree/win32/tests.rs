//! Menus are read in this process, since Wine shows them to no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::w;

use crate::driver::TreeSource;
use crate::driver::windows::input::{Devices, claim_foreground};
use crate::driver::windows::surfaces;
use crate::driver::windows::tree::Tree;
use crate::ui::{Button, Scene, Traits, Verb};

static COMMAND: AtomicUsize = AtomicUsize::new(0);

unsafe extern "system" fn handle(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    if message == WM_COMMAND {
        COMMAND.store(first.0, Relaxed);
    }
    unsafe { DefWindowProcW(window, message, first, second) }
}

/// Ends after the first command.
fn show_window_with_menus() -> windows::core::Result<()> {
    // SAFETY: every pointer is to a literal or a local.
    unsafe {
        let (bar, file, export) = (CreateMenu()?, CreatePopupMenu()?, CreatePopupMenu()?);
        AppendMenuW(export, MF_STRING | MF_CHECKED, 7, w!("As &Text\tCtrl+T"))?;
        AppendMenuW(file, MF_STRING | MF_GRAYED, 1, w!("&Save"))?;
        AppendMenuW(file, MF_SEPARATOR, 0, None)?;
        AppendMenuW(file, MF_POPUP, export.0.addr(), w!("&Export"))?;
        AppendMenuW(bar, MF_POPUP, file.0.addr(), w!("&File"))?;
        let (class, style) = (w!("WithMenus"), WS_OVERLAPPEDWINDOW | WS_VISIBLE);
        RegisterClassW(&WNDCLASSW { lpfnWndProc: Some(handle), lpszClassName: class, ..Default::default() });
        claim_foreground();
        let window = CreateWindowExW(
            WS_EX_TOPMOST,
            class,
            class,
            style,
            50,
            50,
            300,
            200,
            None,
            Some(bar),
            None,
            None,
        )?;
        let _ = SetForegroundWindow(window);
        let mut message = MSG::default();
        while COMMAND.load(Relaxed) == 0 && GetMessageW(&mut message, None, 0, 0).0 > 0 {
            DispatchMessageW(&message);
        }
        DestroyWindow(window)
    }
}

#[test]
fn a_command_is_reached_through_two_menus() {
    let shown = std::thread::spawn(show_window_with_menus);
    let (mut tree, mut devices) =
        (Tree::new(Some(TreeSource::Win32), Duration::MAX).unwrap(), Devices::new());
    devices.receivers = vec![std::process::id()];
    let steps: [(&[&str], _); 3] = [
        (&["main/menuitem:File/click", "main/canvas/click"], Traits::EXPANDABLE),
        (&["main/File/menuitem:Export/click"], Traits::EXPANDABLE),
        (&["main/File/Export/menuitem:As_Text/click"], Traits::CHECKED),
    ];
    for (expected, traits) in steps {
        let since = Instant::now();
        let target = loop {
            let screen = tree.read(&surfaces::of(&devices.receivers)).unwrap_or_default();
            let scene = Scene::new(Arc::new(screen), &[]);
            let screen = &scene.screen;
            let usable: Vec<_> =
                screen.ids().filter(|&id| screen[id].role.is_control() && screen[id].is_usable()).collect();
            if usable.iter().map(|&id| scene.event(id, Verb::Click).to_string()).eq(expected.iter().copied())
            {
                break screen[usable[0]].clone();
            }
            assert!(since.elapsed() < Duration::from_secs(30), "{expected:?} in {screen:#?}");
        };
        assert_eq!(target.traits, traits);
        devices.click(target.visible.center(), Button::Left, 1).unwrap();
    }
    shown.join().unwrap().unwrap();
    assert_eq!(COMMAND.load(Relaxed), 7);
}
