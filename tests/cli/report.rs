//! The report works in a real browser, and an application's text stays text in it.

#![cfg(target_os = "linux")]

use crate::support::{Workspace, buttons, finish};

const HOSTILE: &str = r#"</script><script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\">\x1b[2J]]>```"#;

/// Uses the page as a person would, and writes what it saw into the title.
const VISITOR: &str = r#"<script>
    let copied = "";
    Object.defineProperty(navigator, "clipboard", { value: { writeText: async (text) => (copied = text) } });
    addEventListener("load", async () => {
        const all = (selector) => [...document.querySelectorAll(selector)];
        all("[data-copy]")[0].click();
        all(".state").at(-1).click();
        all(".steps img")[0].click();
        const pictures = all(".steps img, .state img");
        pictures.forEach((picture) => (picture.loading = "eager"));
        document.title = JSON.stringify({
            owned: document.title === "owned",
            copied: copied.includes("2. Click button \"Break\""),
            states: all(".state").length,
            chosen: all('.state[aria-pressed="true"]').length,
            zoomed: document.getElementById("zoom").open,
            embedded: pictures.every((picture) => picture.src.startsWith("data:image/")),
            steps: all(".steps li").length,
        });
    });
</script>"#;

#[test]
fn the_page_works_offline_and_shows_hostile_text_as_text() {
    let space = Workspace::new();
    let command = buttons(&[&format!(r#"Break=tell("KeyError: {HOSTILE}", "{HOSTILE}")"#), "Idle=pass"]);
    let finished = space.run("--actions 10 --triage-time 60s", &command);
    assert!(!finished.expect(1, &["KeyError: </script>"]).output.contains('\u{1b}'));
    assert!(!space.log().contains('\u{1b}'));

    let written = space.read("gallivant-out/report.html");
    std::fs::remove_file(space.path("gallivant-out/report.html")).unwrap();
    space.gallivant("report", &[]).expect(1, &[]);
    assert!(written == space.read("gallivant-out/report.html"));

    space.write("alone/report.html", &(written + VISITOR));
    let seen = r#"<title>{"owned":false,"copied":true,"states":2,"chosen":1,"zoomed":true,"embedded":true,"steps":2}</title>"#;
    let page = space.rendered("alone/report.html");
    assert!(page.contains(seen) && page.contains("KeyError: &lt;/script&gt;"), "{page}");

    let read_junit = "import xml.etree.ElementTree as x; print(x.parse('gallivant-out/junit.xml').find('.//failure').get('message'))";
    finish(space.program("/usr/bin/python3").args(["-c", read_junit])).expect(0, &["KeyError: </script>"]);
}
