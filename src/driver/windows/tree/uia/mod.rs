//! Reads windows through UI Automation, on a thread that can be left behind if a provider hangs.

mod element;
#[cfg(test)]
mod fake;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use uiautomation::types::{ElementMode, TreeScope};
use uiautomation::{UIAutomation, UIElement};
use windows::Win32::System::Com::{
    CLSCTX_INPROC_SERVER, COINIT_MULTITHREADED, CoCreateInstance, CoInitializeEx,
};
use windows::Win32::UI::Accessibility::{CUIAutomation8, IUIAutomation, IUIAutomation2, UIA_E_TIMEOUT};

use super::{Node, Unread};
use crate::driver::windows::window::Window;

const START_PATIENCE: Duration = Duration::from_secs(20);

/// Fetches a window with all that lies below it.
type Fetch = Box<dyn Fn(Window) -> uiautomation::Result<UIElement>>;
/// Is called on the reading thread, since none of COM's objects may leave that.
type Connect = Arc<dyn Fn() -> uiautomation::Result<Fetch> + Send + Sync>;

pub(super) struct Reader {
    connect: Connect,
    requests: Sender<Vec<Window>>,
    answers: Receiver<Result<Vec<Node>, Unread>>,
}

impl Reader {
    /// UI Automation's own limits are set to `patience` too, which frees a thread that has been left behind.
    pub fn start(patience: Duration) -> Result<Self, String> {
        Self::start_with(Arc::new(move || connect(patience.as_millis().try_into().unwrap_or(u32::MAX))))
    }

    fn start_with(connect: Connect) -> Result<Self, String> {
        let ((requests, asked), (answer, answers)) = (mpsc::channel::<Vec<Window>>(), mpsc::channel());
        let ((report, started), own) = (mpsc::channel(), connect.clone());
        std::thread::spawn(move || {
            let fetch = own();
            report
                .send(fetch.as_ref().map(drop).map_err(|error| format!("error {:#X}", error.code())))
                .ok()?;
            let fetch = fetch.ok()?;
            asked.iter().try_for_each(|windows| {
                let read = windows.iter().map(|&window| element::read(&fetch(window)?, &windows));
                answer.send(read.collect::<Result<_, _>>().map_err(why_unread)).ok()
            })
        });
        started.recv_timeout(START_PATIENCE).map_err(|error| error.to_string())??;
        Ok(Self { connect, requests, answers })
    }

    pub fn read(&mut self, windows: Vec<Window>, patience: Duration) -> Result<Vec<Node>, Unread> {
        let answer = self.requests.send(windows).ok().and_then(|()| self.answers.recv_timeout(patience).ok());
        answer.unwrap_or_else(|| {
            *self = Self::start_with(self.connect.clone()).map_err(|_| Unread::Silent)?;
            Err(Unread::Silent)
        })
    }
}

fn why_unread(error: uiautomation::Error) -> Unread {
    log::debug!("UI Automation failed: {error}, code {:#X}", error.code());
    if error.code().cast_unsigned() == UIA_E_TIMEOUT { Unread::Silent } else { Unread::Vanished }
}

fn connect(most_milliseconds: u32) -> uiautomation::Result<Fetch> {
    // SAFETY: the thread is new, and has joined no apartment. The crate's own constructor can set no time limit.
    let automation = unsafe {
        CoInitializeEx(None, COINIT_MULTITHREADED).ok()?;
        let automation: IUIAutomation2 = CoCreateInstance(&CUIAutomation8, None, CLSCTX_INPROC_SERVER)?;
        automation.SetConnectionTimeout(most_milliseconds)?;
        automation.SetTransactionTimeout(most_milliseconds)?;
        UIAutomation::from(IUIAutomation::from(automation))
    };
    // Its filter is the control view by default.
    let request = automation.create_cache_request()?;
    request.set_tree_scope(TreeScope::Subtree)?;
    request.set_element_mode(ElementMode::None)?;
    element::PROPERTIES.into_iter().try_for_each(|property| request.add_property(property))?;
    Ok(Box::new(move |window| automation.element_from_handle_build_cache(window.handle().into(), &request)))
}
