//! Offers text on the clipboard, to be pasted.

use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
    SelectionRequestEvent,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::{Display, XResult};

impl Display {
    pub(super) fn offer_on_clipboard(&mut self, text: &str) -> XResult<()> {
        text.clone_into(&mut self.clipboard);
        self.connection.set_selection_owner(self.own_window, self.atoms.CLIPBOARD, CURRENT_TIME)?;
        Ok(())
    }

    /// A later paste must not bring the text back: it may be a secret.
    pub fn clear_clipboard(&mut self) {
        self.clipboard.clear();
    }

    pub(super) fn hand_over_clipboard(&self, request: &SelectionRequestEvent) -> XResult<()> {
        let &SelectionRequestEvent { requestor, target, mut property, selection, time, .. } = request;
        let forms = [self.atoms.UTF8_STRING, self.atoms.PLAIN_TEXT];
        if target == self.atoms.TARGETS {
            self.set(requestor, property, AtomEnum::ATOM, &[target, forms[0], forms[1]])?;
        } else if forms.contains(&target) {
            self.connection.change_property8(
                PropMode::REPLACE,
                requestor,
                property,
                target,
                self.clipboard.as_bytes(),
            )?;
        } else {
            property = NONE;
        }
        let response_type = SELECTION_NOTIFY_EVENT;
        let answer =
            SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        self.connection.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
        Ok(())
    }
}
