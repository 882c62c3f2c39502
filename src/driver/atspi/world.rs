//! Sets up a private desktop in a sandbox: a display, a bus, and the settings that toolkits need.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use rand::RngExt;
use rand_chacha::ChaCha20Rng;

use super::bus::Link;
use super::requirements::JAVA_BRIDGE;
use super::x11::{self, Display};
use crate::driver::{Cancel, Error};
use crate::sandbox::{Process, Sandbox};

const SERVER_TIMEOUT: Duration = Duration::from_secs(30);
const GTK_SETTINGS: &str =
    "[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\ngtk-menu-popup-delay=0\n";
/// It names no services to activate, so nothing starts but what the application starts.
const BUS_CONFIG: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <auth>EXTERNAL</auth>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
  <limit name="max_replies_per_connection">1000000</limit>
  <limit name="max_match_rules_per_connection">50000</limit>
</busconfig>"#;
const TOOLKIT_VARIABLES: [(&str, &str); 15] = [
    ("XDG_SESSION_TYPE", "x11"),
    ("GDK_BACKEND", "x11"),
    ("GSETTINGS_BACKEND", "memory"),
    ("GIO_USE_VFS", "local"),
    ("GIO_USE_VOLUME_MONITOR", "unix"),
    ("GTK_USE_PORTAL", "0"),
    ("GTK_OVERLAY_SCROLLING", "0"),
    ("GTK_IM_MODULE", "gtk-im-context-simple"),
    ("GSK_RENDERER", "cairo"),
    ("QT_QPA_PLATFORM", "xcb"),
    ("QT_QUICK_BACKEND", "software"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    ("SAL_USE_VCLPLUGIN", "gtk3"),
    ("_JAVA_AWT_WM_NONREPARENTING", "1"),
    // Java would hold its drawing back for up to 100 ms, and only what is drawn is read again.
    ("_AWT_FLUSH_TIMEOUT", "1"),
];

pub(super) struct World {
    pub display: Display,
    pub door: x11::Door,
    pub bus: Link,
    pub bus_address: String,
    pub servers: [Process; 2],
}

pub(super) fn create(sandbox: &mut Sandbox, cancel: &Cancel) -> Result<World, Error> {
    let mut rng: ChaCha20Rng = rand::make_rng();
    // Clients try the abstract socket first, which with the network open could be the user's own `:0`.
    let number = rng.random_range(1_000..50_000);
    let cookie: [u8; 16] = rng.random();
    let runtime = sandbox.runtime().to_owned();
    let inside = |name| runtime.join(name).to_string_lossy().into_owned();
    sandbox.stow("xauthority", x11::authority_file(&cookie))?;
    sandbox.stow("bus.conf", BUS_CONFIG)?;

    let display_name = format!(":{number}");
    let screen = format!("{}x{}x24", x11::AREA.width, x11::AREA.height);
    let authority = inside("xauthority");
    let mut xvfb = vec![&*display_name, "-screen", "0", &screen, "-auth", &authority, "-displayfd", "1"];
    xvfb.extend(["-nolisten", "tcp", "-noreset", "-extension", "GLX", "-s", "0", "-dpi", "96"]);
    // A killed server would leave its socket file in the user's `/tmp`.
    xvfb.extend(["-nolisten", if sandbox.is_isolated() { "local" } else { "unix" }]);
    let mut display_server = spawn_tool(sandbox, "Xvfb", &xvfb)?;
    let bus_address = format!("unix:path={}", inside("bus"));
    let bus_options = ["--config-file", &inside("bus.conf"), "--address", &bus_address, "--print-address"];
    let mut bus_server = spawn_tool(sandbox, "dbus-daemon", &bus_options)?;

    configure_toolkits(sandbox)?;
    sandbox.set_variable("DISPLAY", display_name);
    sandbox.set_variable("XAUTHORITY", authority);
    sandbox.set_variable("DBUS_SESSION_BUS_ADDRESS", &bus_address);
    // Without isolation the host's system bus would be in reach.
    sandbox.set_variable("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}", inside("no-system-bus")));

    await_first_line(&mut bus_server, "bus", cancel)?;
    let bus = Link::connect(&sandbox.reach(&runtime.join("bus"))).map_err(lost("bus"))?;
    await_first_line(&mut display_server, "display", cancel)?;
    let socket = format!("/tmp/.X11-unix/X{number}");
    let address = if sandbox.is_isolated() {
        SocketAddr::from_pathname(sandbox.reach(Path::new(&socket)))
    } else {
        SocketAddr::from_abstract_name(socket)
    };
    let door = x11::Door { address: address.map_err(lost("display"))?, cookie };
    let display = Display::manage(door.open()?, &bus_address)?;
    Ok(World { display, door, bus, bus_address, servers: [display_server, bus_server] })
}

pub(super) fn lost<E: ToString>(part: &'static str) -> impl Fn(E) -> Error {
    move |cause| Error::WorldLost { part, cause: cause.to_string() }
}

fn spawn_tool(sandbox: &Sandbox, tool: &'static str, options: &[&str]) -> Result<Process, Error> {
    // The system's own comes first: a Conda environment, for one, brings a `dbus-daemon` along.
    let path = which::which_in(tool, Some("/usr/bin"), "/").or_else(|_| which::which(tool));
    let path = path.map_err(|_| Error::MissingTool(tool))?;
    Ok(sandbox.spawn(&[&[&*path.to_string_lossy()], options].concat())?)
}

/// Both servers print a line when they are ready.
fn await_first_line(server: &mut Process, part: &'static str, cancel: &Cancel) -> Result<(), Error> {
    let deadline = Instant::now() + SERVER_TIMEOUT;
    while server.stdout(false).is_empty() {
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if server.wait(Duration::from_millis(1)).is_some() || Instant::now() > deadline {
            return Err(lost(part)(format!("it did not start. {}", server.stderr(true).trim())));
        }
    }
    Ok(())
}

fn configure_toolkits(sandbox: &mut Sandbox) -> Result<(), Error> {
    // As system defaults, so that a protocol's own settings in the home still count.
    let defaults = sandbox.runtime().join("xdg");
    for version in ["gtk-3.0", "gtk-4.0"] {
        sandbox.stow(&format!("xdg/{version}/settings.ini"), GTK_SETTINGS)?;
    }
    sandbox.set_variable("XDG_CONFIG_DIRS", format!("/etc/xdg:{}", defaults.display()));
    for (name, value) in TOOLKIT_VARIABLES {
        sandbox.set_variable(name, value);
    }
    let mut java =
        format!("-Duser.home={0} -XX:ErrorFile={0}/hs_err.log -XX:-UsePerfData", sandbox.home().display());
    if let Some(bridge) = JAVA_BRIDGE.into_iter().find(|jar| Path::new(jar).exists()) {
        java += &format!(" -Xbootclasspath/a:{bridge}");
        java += " -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper";
    }
    sandbox.set_variable("JAVA_TOOL_OPTIONS", java);
    Ok(())
}
