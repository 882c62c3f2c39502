//! The application can change nothing of the user's, and nothing outlives Gallivant.

#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use rustix::process::Signal;

use crate::support::{GALLIVANT, Running, Workspace, await_until, buttons, finish, fixture, process};

/// Prints whether each `(family, address)` can be reached.
const REACH: &str = "def reach(family, address):\n    print('reached' if socket.socket(family).connect_ex(address) == 0 else 'cut off')";

#[test]
fn the_users_files_survive_though_the_application_changes_them() {
    let (space, elsewhere) = (Workspace::new(), Workspace::new());
    space.write("data/notes.txt", "mine");
    elsewhere.write("precious.txt", "mine");
    let precious = elsewhere.path("precious.txt");
    let wreck = format!(
        "Wreck=os.remove({precious:?}); open('data/notes.txt', 'a').write(' too'); open('data/new.txt', 'w')\n\
         print(os.path.exists({precious:?}), open('data/notes.txt').read(), os.access('/usr/bin', os.W_OK))"
    );
    space.run("--actions 1", &buttons(&[&wreck])).expect(0, &[]);
    assert!(space.log().contains("| False mine too False"), "{}", space.log());
    assert_eq!(
        (elsewhere.read("precious.txt"), space.read("data/notes.txt")),
        ("mine".into(), "mine".into())
    );
    assert!(!space.path("data/new.txt").exists());
}

#[test]
fn a_writable_folder_is_the_real_one() {
    let space = Workspace::new();
    space
        .write("shared/keep", "")
        .run("--actions 1 --writable shared", &buttons(&["Save=open('shared/new', 'w').write('saved')"]))
        .expect(0, &[]);
    assert_eq!(space.read("shared/new"), "saved");
}

#[test]
fn the_users_network_and_sockets_are_out_of_reach_unless_opened() {
    let space = Workspace::new();
    let (server, name) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), format!("gallivant-test-{}", std::process::id()));
    let _listeners = (
        UnixListener::bind(space.path("bus")).unwrap(),
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap(),
    );
    let port = server.local_addr().unwrap().port();
    let tcp = format!("reach(socket.AF_INET, ('127.0.0.1', {port}))");
    let all = format!("{tcp}; reach(socket.AF_UNIX, 'bus'); reach(socket.AF_UNIX, '\\0{name}')");
    space.run("--actions 1", &buttons(&[REACH, &all, "Idle=pass"])).expect(0, &[]);
    assert_eq!(space.log().matches("| cut off").count(), 3, "{}", space.log());
    space.run("--actions 1 --network", &buttons(&[REACH, &tcp, "Idle=pass"])).expect(0, &[]);
    assert!(space.log().contains("| reached"), "{}", space.log());
}

#[test]
fn credentials_and_variables_stay_hidden() {
    let space = Workspace::new();
    space.write("home/.ssh/id_ed25519", "key").write("home/build.txt", "");
    let look = "print(os.listdir('home/.ssh'), os.path.exists('home/build.txt'), os.getenv('TOKEN'), os.getenv('MODE'))";
    let mut run = space.run_command("--actions 1 --env MODE=test", &buttons(&[look, "Idle=pass"]));
    finish(run.env("HOME", space.path("home")).env("TOKEN", "secret")).expect(0, &[]);
    assert!(space.log().contains("| [] True None test"), "{}", space.log());
}

#[test]
fn every_sequence_starts_from_the_same_state() {
    let space = Workspace::new();
    let litter = |place: &str| {
        format!("print('fresh' if not os.path.exists({place}) else 'used'); open({place}, 'w')")
    };
    let (home, here) = (litter("os.path.expanduser('~/mark')"), litter("'mark'"));
    space.run("--sequences 3 --length 1", &buttons(&[&home, &here, "Idle=pass"])).expect(0, &[]);
    assert_eq!(space.log().matches("| fresh").count(), 6);
    space.run("--sequences 3 --length 1 --no-sandbox", &buttons(&[&home, "Idle=pass"])).expect(0, &[]);
    assert_eq!(space.log().matches("| fresh").count(), 3);
}

#[test]
fn nothing_outlives_gallivant_and_nothing_else_is_ended() {
    let space = Workspace::new();
    let bystander = Running::start(space.program("sleep").arg("600"));
    let command = buttons(&["subprocess.run(['setsid', '-f', 'sleep', '600'])", "Fail=1 / 0"]);
    for (flags, signal) in [
        ("", Signal::KILL),
        ("--no-sandbox", Signal::KILL),
        ("", Signal::TERM),
        ("--no-sandbox", Signal::INT),
    ] {
        let mut run = Running::start(
            space.run_command(&format!("--length 20 {flags}"), &command).env("TMPDIR", space.path("")),
        );
        run.await_line("Found");
        let mut family = Vec::new();
        await_until("the application has started its helper", || {
            family = run.descendants();
            ["Xvfb", "dbus-daemon", "sleep"]
                .iter()
                .all(|wanted| family.iter().any(|(_, name)| name == wanted))
        });
        run.signal(signal);
        let finished = run.finish();
        await_until("all have ended", || family.iter().all(|(id, _)| process(*id).is_none()));
        if signal != Signal::KILL {
            finished.expect(1, &["ZeroDivisionError", "gallivant replay"]);
            assert_eq!(space.findings().len(), 1);
        }
    }
    assert!(process(bystander.child.id() as i32).is_some());
}

#[test]
fn a_host_without_namespaces_is_refused_with_the_remedy() {
    let space = Workspace::new();
    let forbid = r#"echo 0 > /proc/sys/user/max_user_namespaces && exec "$@""#;
    let restricted = |words: &str| {
        let mut command = space.program("unshare");
        command
            .args(["--user", "--map-root-user", "sh", "-c", forbid, "sh", GALLIVANT])
            .args(words.split(' '));
        finish(
            command.args(
                words
                    .starts_with("run")
                    .then(|| ["--".into(), fixture("buttons.py"), "Idle=pass".into()])
                    .into_iter()
                    .flatten(),
            ),
        )
    };
    restricted("run --actions 1").expect(2, &["does not allow a sandbox", "sysctl", "--no-sandbox"]);
    restricted("doctor").expect(2, &["missing the sandbox"]);
}
