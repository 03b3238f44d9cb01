-- The drill's record of who wrote each match's journal and checkpoints, in the order of writing.
-- Each server's process has an application_name of its own.
CREATE SCHEMA drill;

CREATE TABLE drill.writes (
  number bigint GENERATED ALWAYS AS IDENTITY,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  writer text NOT NULL DEFAULT current_setting('application_name'),
  match_id text NOT NULL,
  epoch bigint NOT NULL,  -- that the writer claimed
  current_epoch bigint NOT NULL  -- that the match had
);

CREATE FUNCTION drill.note_journal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO drill.writes (match_id, epoch, current_epoch)
    SELECT id, NEW.epoch, epoch FROM redoubt.matches WHERE id = NEW.match_id;
  RETURN NULL;
END $$;

CREATE FUNCTION drill.note_checkpoint() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO drill.writes (match_id, epoch, current_epoch)
    SELECT id, epoch, epoch FROM redoubt.matches WHERE id = NEW.match_id;
  RETURN NULL;
END $$;

-- They are deferred, so that they see a match as it is when the write commits.
CREATE CONSTRAINT TRIGGER drill AFTER INSERT ON redoubt.journals
  INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION drill.note_journal();
CREATE CONSTRAINT TRIGGER drill AFTER INSERT OR UPDATE ON redoubt.checkpoints
  INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION drill.note_checkpoint();
