//! The driver does the same things to the same widgets on every toolkit.

#![cfg(target_os = "linux")]

use std::time::{Duration, Instant};

use gallivant::campaign::Setup;
use gallivant::ui::Selector;
use gallivant::workflow::{Spy, SpySession};

use crate::support::{Workspace, fixture};

const AWKWARD_TEXT: &str = "Zoë 漢字 🦦 \"{0}\" <&>";
const ROW: &str = ":is(cell, listitem)";

struct Tour<'a> {
    session: &'a mut SpySession,
    printed: String,
}

impl Tour<'_> {
    /// An application may take its time on a loaded machine.
    #[track_caller]
    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(20);
        while !holds(self) {
            assert!(
                Instant::now() < deadline,
                "no {what}; it printed {:?} and shows:\n{}",
                self.printed,
                self.session.tree().unwrap()
            );
            self.session.idle(Duration::from_millis(30)).unwrap();
            self.session.observe(None).unwrap();
            self.printed += &self.session.view().moment().seen.stdout;
        }
    }

    fn count(&self, selector: &str) -> usize {
        selector.parse::<Selector>().unwrap().find(self.session.view().screen(), None).len()
    }

    #[track_caller]
    fn sees(&mut self, selector: &str) -> &mut Self {
        self.until(selector, |tour| tour.count(selector) > 0);
        self
    }

    #[track_caller]
    fn act(&mut self, verb: &str, selector: &str, text: Option<&str>) -> &mut Self {
        self.until(selector, |tour| {
            tour.session.act(verb.parse().unwrap(), selector.parse().unwrap(), text).unwrap().is_some()
        });
        self.printed += &self.session.view().moment().seen.stdout;
        self
    }

    #[track_caller]
    fn click(&mut self, selector: &str) -> &mut Self {
        self.act("click", selector, None)
    }

    #[track_caller]
    fn hears(&mut self, line: &str) {
        self.until(line, |tour| tour.printed.lines().any(|printed| printed == line));
        self.printed.clear();
    }
}

fn with_tour(command: &[String], environment: &[(&str, &str)], visit: impl FnOnce(&mut Tour) + Send) {
    let environment = environment.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    let spy =
        Spy { setup: Setup { command: command.to_vec(), environment, ..Setup::default() }, ..Spy::default() };
    let look = |session: &mut SpySession| {
        visit(&mut Tour { session, printed: String::new() });
        Ok(())
    };
    spy.execute(look).unwrap();
}

fn row(number: u32) -> String {
    format!(r#"{ROW}:is([name="row {number}"], :has([name="row {number}"]))"#)
}

fn use_every_widget(tour: &mut Tour) {
    tour.click("menuitem[name=File]").click("menuitem[name=More]");
    assert_eq!(tour.count("button:usable"), 0, "an open menu blocks its window");
    tour.click("menuitem[name=Deep]").hears("chose Deep");
    tour.act("key:ctrl+s", ":front", None).hears("chose Save");
    tour.act("right-click", "button[name=Ask]", None).click("menuitem[name=Inspect]").hears("chose Inspect");

    tour.click("button[name=Ask]").sees(r#"dialog:front label[name="Sure?"]"#);
    assert_eq!(tour.count("window :usable"), 0, "a modal dialog blocks its window");
    tour.click("dialog button[name=OK]").hears("answered True");
    tour.click("button[name=Ask]").act("close", "dialog", None).sees("window:front");

    tour.click("checkbox[name=Tick]").sees("checkbox:checked").hears("ticked");
    for text in ["Plain 1.5 (~_~)!", AWKWARD_TEXT] {
        tour.act("type", "textbox[name=Field]", Some(text))
            .act("key:enter", "textbox", None)
            .hears(&format!("entered {text}"));
    }
    tour.click("combobox")
        .click(":is(option, listitem):is([name=Large], :has([name=Large]))")
        .hears("picked Large");
    tour.act("slide", "slider", None).hears("slid");
    tour.click("tab[name=Second]").sees(r#"label[name="Second page"]:visible"#);
    assert_eq!(tour.count(r#"label[name="First page"]:visible"#), 0);

    assert!(tour.count(&format!("{ROW}:visible")) < 100, "only the rows in view are read");
    tour.act("double-click", &row(2), None).hears("opened row 2");
    tour.act("scroll-down", ":is(table, list):has(cell, listitem)", None)
        .until("scrolling", |tour| tour.count(&format!("{}:visible", row(0))) == 0);
}

fn swing(space: &Workspace) -> Vec<String> {
    space.build("javac", &["-d", ".", &fixture("Gallery.java")]);
    ["java", "-cp", space.path("").to_str().unwrap(), "Gallery"].map(str::to_owned).into()
}

#[test]
fn gtk3_widgets_work() {
    with_tour(&[fixture("gallery_gtk3.py")], &[], use_every_widget);
}

#[test]
fn gtk4_widgets_work() {
    with_tour(&[fixture("gallery_gtk4.py")], &[], use_every_widget);
}

#[test]
fn qt_widgets_work() {
    with_tour(&[fixture("gallery_qt.py")], &[], use_every_widget);
}

#[test]
fn swing_widgets_work() {
    let space = Workspace::new();
    with_tour(&swing(&space), &[], use_every_widget);
}

#[test]
fn clicks_land_at_double_scale() {
    for (gallery, variable) in [
        ("gallery_gtk3.py", "GDK_SCALE"),
        ("gallery_gtk4.py", "GDK_SCALE"),
        ("gallery_qt.py", "QT_SCALE_FACTOR"),
    ] {
        with_tour(&[fixture(gallery)], &[(variable, "2")], |tour| {
            tour.click("checkbox[name=Tick]").hears("ticked");
            tour.click("menuitem[name=File]").click("menuitem[name=Save]").hears("chose Save");
        });
    }
}

#[test]
fn a_row_is_dragged_onto_another() {
    let space = Workspace::new();
    let drag = r#"actions(|screen, actions| actions.without("*").add_drag(`cell[name="row 0"]`, `cell[name="row 3"]`, 1));"#;
    space
        .write("p.rhai", drag)
        .run("p.rhai --actions 1 --linger 300ms", &[fixture("gallery_gtk3.py")])
        .expect(0, &[]);
    assert!(space.log().contains("| moved"), "{}", space.log());
}

#[test]
fn qt_and_swing_show_their_exceptions_and_freezes() {
    let space = Workspace::new();
    let swing_exception = r#"exception: java.lang.NumberFormatException: For input string: "none""#;
    let qt_exception = "crash: SIGABRT after ZeroDivisionError: division by zero";
    for (command, exception) in
        [(swing(&space), swing_exception), (vec![fixture("gallery_qt.py")], qt_exception)]
    {
        for (button, finding) in [("Throw", exception), ("Hang", "freeze: the application stopped answering")]
        {
            space.write(
                "p.rhai",
                &format!(r#"actions(|screen, actions| actions.only("button[name={button}]"));"#),
            );
            space.run("p.rhai --actions 1 --linger 300ms --freeze-timeout 3s", &command).expect(1, &[]);
            assert_eq!(space.findings(), [finding]);
        }
    }
}
