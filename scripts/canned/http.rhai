//! `server-error` (high): the site has answered with a status of 500 or more.
//! `dead-link` (medium): one of its links, or a script, style or picture of its pages, is not there.

import "canned/stacks" as stacks;

// Without the ids and the typed text in it.
fn route(screen, response) {
    let path = response.message.substitute(#"[?#].*"#, "").substitute(#"%[0-9A-F]{2}"#, " ");
    screen.gist(path.replace("/", " "))
}

fn holds_typed_text(screen, url) {
    let parts = url.split("/").extract(3).join(" ").substitute(#"%[0-9A-F]{2}|\W"#, " ").split(" ");
    screen.typed.some(|text| text.substitute(#"[^0-9A-Za-z_]"#, " ").split(" ").some(|word| word != "" && word in parts))
        || url.matches(#"%[89A-F][0-9A-F]|%25|%5C"#) && !screen.typed.is_empty()
}

oracle("server-error", |screen| {
    let failed = screen.incidents("response").filter(|response| response.status >= 500);
    // The server's own exception tells more, and is the same fault.
    if failed.is_empty() || is_on("exception") && !stacks::uncaught(screen, screen.stderr).is_empty() { return; }
    failed.map(|response| fault(response.message, "high").detail(screen.stderr).identified_by(route(screen, response)))
});

oracle("dead-link", |screen| {
    let responses = screen.incidents("response");
    responses
        .filter(|response| response.status in [404, 410] && response.cause in ["link", "resource"])
        .filter(|response| !response.url.matches(#"favicon|apple-touch-icon"#) && !holds_typed_text(screen, response.url))
        .map(|response| fault(response.message).identified_by(route(screen, response)))
});

fn answer(status, path, cause) {
    #{ kind: "response", status: status, cause: cause, url: `http://shop${path}`, message: `${status} for GET ${path}` }
}

must_flag("server-error", #{ incidents: [answer(500, "/cart", "fetch")] });
must_pass("server-error", #{ incidents: [answer(422, "/cart", "form")] });
must_flag("dead-link", #{ incidents: [answer(404, "/about", "link")] });
must_flag("dead-link", #{ incidents: [answer(404, "/logo.png", "resource")] });
must_pass("dead-link", #{ incidents: [answer(404, "/favicon.ico", "resource")] });
must_pass("dead-link", #{ incidents: [answer(404, "/users?id=7", "form")] });
must_pass("dead-link", #{ typed: ["walrus tusk"], incidents: [answer(404, "/users/walrus%20tusk", "link")] });
