//! `memory-growth` (medium): the application has grown a lot since the sequence began.
//! `limit(megabytes)` says by how much it may, 500 at first.

fn limit(megabytes) {
    let first = ();
    oracle("memory-growth", |screen| {
        if first == () { first = screen.memory; }
        let growth = screen.memory - first;
        if growth > megabytes { fault(`memory has grown by ${growth.to_int()} MB`) }
    });
}

limit(500);

must_flag("memory-growth", [#{ memory: 80 }, #{ memory: 300 }, #{ memory: 600 }]);
must_pass("memory-growth", [#{ memory: 900 }, #{ memory: 950 }]);
