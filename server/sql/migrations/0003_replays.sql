-- Replays. docs/replays.md explains how they are written and kept.

CREATE TABLE replays (
  id text PRIMARY KEY,  -- its match's, which it outlives
  epoch bigint NOT NULL,  -- of the match's owner that may write it
  attempt bigint NOT NULL,  -- rises each time that owner reopens it
  bytes bigint NOT NULL DEFAULT 0,
  rewinds bigint NOT NULL DEFAULT 0,  -- how often it was truncated, which a reader must notice
  written timestamptz NOT NULL DEFAULT now(),
  recording boolean NOT NULL DEFAULT true,  -- false once it is closed, or has stopped early
  listed boolean NOT NULL DEFAULT false,
  opened bigint NOT NULL DEFAULT 0,  -- seconds since 1970
  origin bytea,  -- without the text of its rules
  summary bytea
) WITH (fillfactor = 70);  -- a row is updated every second, and then stays in its page
CREATE INDEX replays_by_age ON replays (opened) WHERE listed;

-- A replay's file is the bytes of its pieces, in the order of their positions.
CREATE TABLE replay_pieces (
  replay_id text NOT NULL REFERENCES replays ON DELETE CASCADE,
  position bigint NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (replay_id, position)
);
ALTER TABLE replay_pieces ALTER bytes SET STORAGE EXTERNAL;  -- compressed already

CREATE TABLE replay_reels (
  replay_id text NOT NULL REFERENCES replays ON DELETE CASCADE,
  position bigint NOT NULL,
  tick bigint NOT NULL,
  PRIMARY KEY (replay_id, position)
);

-- A paused match writes nothing, and the last write may come after the match has been removed.
CREATE VIEW replay_states AS
  SELECT id, bytes, rewinds, written, listed, opened, origin, summary,
    recording AND (written > now() - interval '1 minute' OR EXISTS (
      SELECT FROM matches WHERE matches.id = replays.id AND set_aside IS NULL)) AS in_progress
  FROM replays;

-- Its one row lets the servers take turns at retention, and share the result.
CREATE TABLE replay_usage (
  bytes bigint NOT NULL,
  swept timestamptz NOT NULL
);
INSERT INTO replay_usage VALUES (0, '-infinity');
