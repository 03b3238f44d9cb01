-- The mode packs that every server offers. docs/cluster.md says which file of a name wins.

CREATE TABLE mode_packs (
  name text PRIMARY KEY,  -- the file's, in lower case and without its extension
  digest text COLLATE "C" NOT NULL,  -- SHA-256 of the bytes, in hex
  modified bigint NOT NULL,  -- the file's time, in seconds since 1970
  bytes bytea NOT NULL
);
ALTER TABLE mode_packs ALTER bytes SET STORAGE EXTERNAL;  -- compressed already
