-- The servers, and the matches that they own. docs/cluster.md explains leases and epochs.

CREATE TABLE servers (
  id text PRIMARY KEY,  -- new at each start
  link text NOT NULL,  -- HOST:PORT, where other servers reach it
  link_secret text NOT NULL,  -- what they must show there
  matches bigint NOT NULL,
  max_matches bigint NOT NULL,
  draining boolean NOT NULL,
  suspects text[] NOT NULL,  -- the matches to blame if it dies now
  lease_until timestamptz NOT NULL
);

CREATE TABLE maps (
  digest bigint PRIMARY KEY,
  packed bytea NOT NULL,
  last_used timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE matches (
  id text PRIMARY KEY,
  owner text,  -- a server's id; null between two owners
  epoch bigint NOT NULL,  -- rises with each change of owner
  origin bytea NOT NULL,
  map bigint NOT NULL REFERENCES maps,
  opener text NOT NULL,  -- the network whose quota it counts against, or empty
  crashes bigint NOT NULL DEFAULT 0,  -- how many owners in a row died with it as a suspect
  set_aside timestamptz,  -- when it failed; no server takes it while this is set
  -- A server takes it only if it has the game, and as many migrations as its last owner had.
  game text NOT NULL DEFAULT 'defense',
  migrations bigint NOT NULL DEFAULT 0
);
CREATE INDEX matches_by_owner ON matches (owner);
CREATE INDEX matches_by_opener ON matches (opener) WHERE opener <> '';

-- A journal is the bytes of its rows, in the order of their positions.
CREATE TABLE journals (
  match_id text NOT NULL REFERENCES matches ON DELETE CASCADE,
  start bigint NOT NULL,  -- the tick of the checkpoint that it follows
  position bigint NOT NULL,
  epoch bigint NOT NULL,  -- of the owner that wrote the row
  bytes bytea NOT NULL,
  PRIMARY KEY (match_id, start, position)
);

CREATE TABLE checkpoints (
  match_id text NOT NULL REFERENCES matches ON DELETE CASCADE,
  tick bigint NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (match_id, tick)
);

-- Copies of journals and checkpoints that recovery could not use as they were.
CREATE TABLE damaged_parts (
  match_id text NOT NULL,
  name text NOT NULL,
  bytes bytea NOT NULL,
  found timestamptz NOT NULL DEFAULT now()
);

-- So that importing a folder again does not bring back a match that has ended since.
CREATE TABLE imported_matches (
  id text PRIMARY KEY,
  imported timestamptz NOT NULL DEFAULT now()
);

-- These are compressed already.
ALTER TABLE maps ALTER packed SET STORAGE EXTERNAL;
ALTER TABLE checkpoints ALTER bytes SET STORAGE EXTERNAL;

-- What the lobby shows of a match. It is apart from `matches`, whose rows every commit locks.
CREATE TABLE listings (
  match_id text PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
  game text NOT NULL,
  opened bigint NOT NULL,  -- seconds since 1970
  private boolean NOT NULL,
  ended boolean NOT NULL,
  abandoned boolean NOT NULL,  -- it may be closed to make room for its opener's next match
  appeal bigint NOT NULL,  -- to quick play; 0 for none, 1 if a newcomer can only watch
  holders text[] NOT NULL,  -- digests of the accounts and client keys that hold its seats
  listing text NOT NULL  -- JSON
);
CREATE INDEX listings_by_age ON listings (opened) WHERE NOT private;
CREATE INDEX listings_by_appeal ON listings (game, appeal, opened) WHERE appeal > 0;
CREATE INDEX listings_by_holder ON listings USING gin (holders) WITH (fastupdate = off);

-- The server that opens each game's next quick-play match, so that players who arrive together meet.
CREATE TABLE quick_play (
  game text PRIMARY KEY,
  server text NOT NULL,
  chosen timestamptz NOT NULL
);
