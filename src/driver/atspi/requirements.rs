//! What the driver needs of the machine.

use std::path::Path;

use crate::driver::{Lack, Requirement};

pub(super) const JAVA_BRIDGE: [&str; 2] =
    ["/usr/share/java/java-atk-wrapper.jar", "/usr/lib64/java-atk-wrapper/java-atk-wrapper.jar"];

pub fn requirements() -> Vec<Requirement> {
    let installed = |program| which::which(program).is_ok();
    let has_entries = |folder| Path::new(folder).read_dir().is_ok_and(|mut entries| entries.next().is_some());
    let has_bridge = JAVA_BRIDGE.iter().any(|jar| Path::new(jar).exists());
    let list = [
        ("a virtual display (Xvfb)", installed("Xvfb"), None, "xvfb"),
        ("a message bus (dbus-daemon)", installed("dbus-daemon"), None, "dbus"),
        ("fonts", has_entries("/usr/share/fonts"), None, "fonts-dejavu-core"),
        ("icons", has_entries("/usr/share/icons/Adwaita"), Some("GTK"), "adwaita-icon-theme librsvg2-common"),
        (
            "Java's accessibility bridge",
            has_bridge,
            Some("Swing"),
            "libatk-wrapper-java libatk-wrapper-java-jni",
        ),
        (
            "LibreOffice's GTK 3 front end",
            Path::new("/usr/lib/libreoffice/program/libvclplug_gtk3lo.so").exists(),
            Some("LibreOffice"),
            "libreoffice-gtk3",
        ),
    ];
    let requirement = |(what, is_met, only_for, packages): (_, bool, _, _)| Requirement {
        what,
        only_for,
        lack: (!is_met).then_some(Lack::Packages(packages)),
    };
    list.map(requirement).into()
}
