//! `slow-response` (low): an action kept the application busy for long. `limit(seconds)` says how
//! long it may, 2 at first.

fn limit(seconds) {
    oracle("slow-response", |screen| {
        if screen.running && screen.response > seconds {
            fault(`the answer took ${(screen.response * 10.0).round() / 10.0} seconds`, "low").per_event()
        }
    });
}

limit(2);

must_flag("slow-response", #{ response: 3.5 });
must_pass("slow-response", #{ response: 0.4 });
