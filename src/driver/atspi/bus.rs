//! D-Bus calls in batches: hundreds go out in one write, and their replies are awaited together.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::num::NonZeroU32;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::message::{Message, PrimaryHeader, Type as Kind};
use zbus::{DynamicType, OwnedVariant, Type};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(20);
/// Above the serials that zbus gives to messages built elsewhere.
const FIRST_SERIAL: u32 = 1 << 30;

/// A connection to the bus, or straight to an application. It never blocks.
pub(super) struct Link {
    socket: UnixStream,
    outbox: Vec<u8>,
    inbox: Vec<u8>,
    next_serial: u32,
}

impl Link {
    pub fn connect(socket: &Path) -> io::Result<Self> {
        let mut socket = UnixStream::connect(socket)?;
        socket.set_read_timeout(Some(HANDSHAKE_TIMEOUT))?;
        let user: String = rustix::process::geteuid()
            .as_raw()
            .to_string()
            .bytes()
            .map(|digit| format!("{digit:x}"))
            .collect();
        socket.write_all(format!("\0AUTH EXTERNAL {user}\r\n").as_bytes())?;
        let mut answer = String::new();
        BufReader::new(&socket).read_line(&mut answer)?;
        if !answer.starts_with("OK") {
            return Err(io::Error::other(format!("the bus refused us: {answer}")));
        }
        socket.write_all(b"BEGIN\r\n")?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, outbox: Vec::new(), inbox: Vec::new(), next_serial: FIRST_SERIAL })
    }

    pub fn post(&mut self, message: &Message) {
        self.outbox.extend_from_slice(message.data());
    }

    pub fn batch(&self, destination: &str) -> Batch {
        Batch {
            destination: destination.to_owned(),
            first_serial: self.next_serial,
            calls: Vec::new(),
            count: 0,
        }
    }

    /// Queues a batch's calls, and gives the place for their replies.
    pub fn submit(&mut self, batch: Batch) -> Replies {
        self.outbox.extend(batch.calls);
        let after = batch.first_serial + batch.count as u32;
        self.next_serial = if after < FIRST_SERIAL * 3 { after } else { FIRST_SERIAL };
        Replies { first_serial: batch.first_serial, messages: vec![None; batch.count], missing: batch.count }
    }

    pub fn has_unsent(&self) -> bool {
        !self.outbox.is_empty()
    }

    /// Writes what the socket takes, and returns the messages that have come.
    pub fn exchange(&mut self) -> io::Result<Vec<Message>> {
        let would_block = |error: &io::Error| error.kind() == io::ErrorKind::WouldBlock;
        if self.has_unsent() {
            match self.socket.write(&self.outbox) {
                Ok(written) => drop(self.outbox.drain(..written)),
                Err(error) if would_block(&error) => {}
                Err(error) => return Err(error),
            }
        }
        match self.socket.read_to_end(&mut self.inbox) {
            Err(error) if would_block(&error) => {}
            Err(error) => return Err(error),
            Ok(_) => return Err(io::ErrorKind::UnexpectedEof.into()),
        }
        let (mut messages, mut rest) = (Vec::new(), &self.inbox[..]);
        while let Some((whole, after)) =
            PrimaryHeader::parse_with_len(rest).ok().and_then(|(_, length)| rest.split_at_checked(length))
        {
            messages.extend(Message::from_parts(whole.to_vec(), &mut Vec::new()).ok());
            rest = after;
        }
        self.inbox.drain(..self.inbox.len() - rest.len());
        Ok(messages)
    }
}

impl AsFd for Link {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

pub(super) struct Batch {
    destination: String,
    first_serial: u32,
    calls: Vec<u8>,
    count: usize,
}

/// Claims one call's reply.
#[derive(Clone, Copy)]
pub(super) struct Ticket(usize);

impl Batch {
    /// A call that cannot be built, as for a malformed path from the application, gets no ticket.
    pub fn call(
        &mut self,
        path: &str,
        interface: &str,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<Ticket> {
        let serial = NonZeroU32::new(self.first_serial + self.count as u32)?;
        let call = Message::method_call(path, method).interface(interface).destination(&*self.destination);
        self.calls.extend_from_slice(call.serial(serial).build(body).ok()?.data());
        self.count += 1;
        Some(Ticket(self.count - 1))
    }

    pub fn property(&mut self, path: &str, interface: &str, name: &str) -> Option<Ticket> {
        self.call(path, "org.freedesktop.DBus.Properties", "Get", &(interface, name))
    }
}

pub(super) struct Replies {
    first_serial: u32,
    messages: Vec<Option<Message>>,
    missing: usize,
}

impl Replies {
    pub fn are_complete(&self) -> bool {
        self.missing == 0
    }

    pub fn missing(&self) -> usize {
        self.missing
    }

    /// Keeps a message if it answers one of the calls, else hands it back.
    pub fn accept(&mut self, message: Message) -> Option<Message> {
        let index =
            message.header().reply_serial().map(|serial| serial.get().wrapping_sub(self.first_serial));
        match index.and_then(|index| self.messages.get_mut(index as usize)) {
            Some(slot @ None) => {
                *slot = Some(message);
                self.missing -= 1;
                None
            }
            _ => Some(message),
        }
    }

    /// `None` if the call failed, which is usual for a widget that has just gone.
    pub fn get<T: DeserializeOwned + Type>(&self, ticket: Option<Ticket>) -> Option<T> {
        let reply =
            self.messages[ticket?.0].as_ref().filter(|reply| reply.message_type() == Kind::MethodReturn)?;
        reply.body().deserialize().ok()
    }

    pub fn property<T: TryFrom<OwnedVariant>>(&self, ticket: Option<Ticket>) -> Option<T> {
        self.get::<OwnedVariant>(ticket)?.try_into().ok()
    }
}
