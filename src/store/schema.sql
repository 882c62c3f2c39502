-- Format 1. Columns named `json` hold one value of the Rust type named beside them.
-- Hashes are the 64 bits of XXH3, as signed integers.

CREATE TABLE runs (id INTEGER PRIMARY KEY, json TEXT NOT NULL); -- Run
CREATE TABLE protocols (version TEXT PRIMARY KEY, json TEXT NOT NULL); -- Sources
CREATE TABLE sequences (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    -- The run's time spent exploring, when this sequence had ended.
    ended_us INTEGER NOT NULL,
    json TEXT NOT NULL -- SequenceHead
);

CREATE TABLE screens (hash INTEGER PRIMARY KEY, zstd_json BLOB NOT NULL); -- Screen
CREATE TABLE steps (hash INTEGER PRIMARY KEY, json TEXT NOT NULL); -- Step
CREATE TABLE moments (
    sequence INTEGER NOT NULL,
    position INTEGER NOT NULL,
    step INTEGER,
    screen INTEGER NOT NULL,
    state INTEGER NOT NULL,
    health TEXT, -- Health, or NULL while running
    stdout TEXT NOT NULL,
    stderr TEXT NOT NULL,
    memory INTEGER NOT NULL,
    at_us INTEGER NOT NULL,
    took_us INTEGER NOT NULL,
    incidents TEXT, -- A list of Incident, or NULL if there were none
    PRIMARY KEY (sequence, position)
) WITHOUT ROWID;

-- Derived from the above, and kept so that a report needs no protocol.
CREATE TABLE states (id INTEGER PRIMARY KEY, window TEXT NOT NULL, thumbnail BLOB);
CREATE TABLE offers (state INTEGER NOT NULL, json TEXT NOT NULL, weight REAL NOT NULL); -- Event
CREATE TABLE findings (id TEXT PRIMARY KEY, json TEXT NOT NULL); -- Finding
