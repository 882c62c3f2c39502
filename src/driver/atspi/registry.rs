//! Plays the accessibility registry, with which applications sign in.
//!
//! Doing so in-process saves two daemons for each instance, and tells at once when one has come.

use std::collections::HashMap;

use zbus::message::{Message, Type as Kind};
use zbus::{ObjectPath, OwnedObjectPath, Variant};

pub(super) const NAMES: [&str; 2] = ["org.a11y.Bus", "org.a11y.atspi.Registry"];
pub(super) const ROOT: &str = "/org/a11y/atspi/accessible/root";
pub(super) const SHOWING_RULE: &str =
    "type='signal',interface='org.a11y.atspi.Event.Object',member='StateChanged',arg0='showing'";

#[derive(Default)]
pub(super) struct Registry {
    pub address: String,
    /// The bus names of applications that have signed in and are not yet looked at.
    pub arrivals: Vec<String>,
    /// Whether applications are to tell when a widget appears.
    listens: bool,
    /// The widgets that have appeared.
    pub shown: Vec<String>,
}

type KeystrokeListener =
    (String, OwnedObjectPath, u32, u32, Vec<(i32, i32, String, i32)>, u32, (bool, bool, bool));

impl Registry {
    pub fn at(address: String) -> Self {
        Self { address, ..Self::default() }
    }

    /// The signal that makes applications tell of widgets that appear.
    pub fn listen(&mut self) -> zbus::Result<Message> {
        self.listens = true;
        Message::signal("/org/a11y/atspi/registry", NAMES[1], "EventListenerRegistered")
            .build(&self.listeners()[0])
    }

    fn listeners(&self) -> Vec<(&'static str, &'static str)> {
        self.listens.then_some((NAMES[1], "Object:StateChanged:Showing")).into_iter().collect()
    }

    /// The reply to a message, if it needs one.
    pub fn answer(&mut self, message: &Message) -> Option<Message> {
        let header = message.header();
        let member = header.member()?.as_str();
        if (message.message_type(), member) == (Kind::Signal, "StateChanged") {
            self.shown.extend(header.path().map(ToString::to_string));
        }
        if message.message_type() != Kind::MethodCall {
            return None;
        }
        let reply = Message::method_return(&header);
        let built = match member {
            "Embed" => {
                self.arrivals.extend(header.sender().map(ToString::to_string));
                reply.build(&((NAMES[1], ObjectPath::try_from(ROOT).ok()?),))
            }
            "GetAddress" => reply.build(&self.address),
            // The properties asked for are those that say whether accessibility is on.
            "Get" => reply.build(&Variant::from(true)),
            "GetAll" => reply.build(&HashMap::from([("IsEnabled", Variant::from(true))])),
            "GetRegisteredEvents" => reply.build(&self.listeners()),
            "GetKeystrokeListeners" => reply.build(&Vec::<KeystrokeListener>::new()),
            "GetDeviceEventListeners" => reply.build(&Vec::<(String, OwnedObjectPath, u32)>::new()),
            "NotifyListenersSync" => reply.build(&false),
            "Introspect" => reply.build(&"<node/>"),
            "Unembed" | "Set" | "NotifyListenersAsync" | "DeregisterApplication" => reply.build(&()),
            _ => Message::error(&header, "org.freedesktop.DBus.Error.UnknownMethod").build(&member),
        };
        built.ok()
    }
}
