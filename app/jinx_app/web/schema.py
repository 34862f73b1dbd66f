"""The database's tables, as the steps that lead from an empty file to the current format.

A file of format N has had the first N steps. So a step never changes: add another.
"""

_FIRST = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    external_id TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE,
    plan TEXT NOT NULL,        -- JSON: the opponent and seat of each game
    consented REAL NOT NULL,   -- times are Unix seconds
    answers TEXT,              -- JSON
    finished REAL
);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    options TEXT NOT NULL,     -- JSON
    seed INTEGER NOT NULL,
    created REAL NOT NULL,
    started REAL,
    finished REAL,
    flag TEXT,                 -- why a stand-in played, if one did
    idled INTEGER NOT NULL DEFAULT 0,  -- beats that have passed without a decision
    held_from INTEGER,         -- during a secret beat, the number of its first decision
    participant INTEGER REFERENCES participants ON DELETE CASCADE
);
CREATE INDEX tables_by_participant ON tables (participant);
CREATE TABLE seats (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    name TEXT NOT NULL,
    agent TEXT,                -- NULL for a person
    token TEXT UNIQUE,         -- NULL for an agent
    PRIMARY KEY (table_id, seat)
);
CREATE TABLE decisions (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    action INTEGER NOT NULL,
    made_by TEXT NOT NULL CHECK (made_by IN ('person', 'agent', 'stand-in')),
    seconds REAL NOT NULL,     -- since the seat was asked
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
"""

# Several participants can share a table. `tables.participant` stays for one who plays alone.
_SHARED_TABLES = """
ALTER TABLE participants ADD COLUMN condition TEXT;
ALTER TABLE participants ADD COLUMN seen REAL;
ALTER TABLE participants ADD COLUMN stopped TEXT;  -- why they ended early, if they did
ALTER TABLE participants ADD COLUMN quiz TEXT NOT NULL DEFAULT '[]';  -- JSON: each attempt
ALTER TABLE tables ADD COLUMN purpose TEXT;        -- 'study' or 'practice'; NULL for the host's
ALTER TABLE tables ADD COLUMN condition TEXT;
ALTER TABLE tables ADD COLUMN teams TEXT;          -- JSON: the team that a study dealt each seat
CREATE TABLE sittings (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    waited REAL,               -- seconds in the waiting room
    survey TEXT,               -- JSON: their answers after this game
    PRIMARY KEY (table_id, seat)
);
CREATE INDEX sittings_by_participant ON sittings (participant);
UPDATE tables SET purpose = 'study' WHERE participant IS NOT NULL;
INSERT INTO sittings (table_id, seat, participant)
    SELECT id, seat, participant FROM tables JOIN seats ON table_id = id
    WHERE participant IS NOT NULL AND agent IS NULL;
"""

_FREE_TALK = """
ALTER TABLE decisions ADD COLUMN words TEXT;       -- what the seat said in its own words
"""

_EARLY_MOVES = """
ALTER TABLE tables ADD COLUMN timing TEXT NOT NULL DEFAULT 'stepwise';
CREATE TABLE early_moves (             -- what a person chose before the rules asked for it
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    question TEXT NOT NULL,
    action INTEGER NOT NULL,
    seconds REAL NOT NULL,
    number INTEGER,                    -- of the decision that it became, if it has
    PRIMARY KEY (table_id, seat, turn)
) WITHOUT ROWID;
"""

STEPS = (_FIRST, _SHARED_TABLES, _FREE_TALK, _EARLY_MOVES)
