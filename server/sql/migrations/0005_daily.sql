-- The daily challenge. These have the columns of redoubt.db, as in 0002_records.sql.

CREATE TABLE daily_challenges (
  day bigint PRIMARY KEY,  -- since 1970, in UTC
  seed text NOT NULL,  -- in decimal, as in results
  content text NOT NULL  -- JSON: its version, the map's text and the rules' texts
);

-- Each team's best match of each day.
CREATE TABLE daily_entries (
  day bigint NOT NULL REFERENCES daily_challenges ON DELETE CASCADE,
  team text NOT NULL,  -- a digest of its players' identities
  match_id text NOT NULL UNIQUE,
  names text NOT NULL,  -- a JSON array
  won bigint NOT NULL,
  wave bigint NOT NULL,
  base_health bigint NOT NULL,
  ticks bigint NOT NULL,
  score bigint NOT NULL,
  ended bigint NOT NULL,
  removed bigint NOT NULL,  -- by the operator
  PRIMARY KEY (day, team)
);
