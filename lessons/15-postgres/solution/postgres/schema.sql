-- Version 1. Whatever may hold a user's words is bytea: text and jsonb refuse U+0000.

CREATE TABLE workbook_schema (version integer NOT NULL);
INSERT INTO workbook_schema VALUES (1);

CREATE TABLE records (
    thread bytea       NOT NULL,
    seq    bigint      NOT NULL,
    parent bigint      NOT NULL,
    kind   bytea       NOT NULL,
    time   timestamptz NOT NULL,
    data   bytea,
    PRIMARY KEY (thread, seq)
);

-- A row for each thread that is running, or whose replica died while it was.
CREATE TABLE leases (
    thread  bytea       PRIMARY KEY,
    token   bigint      NOT NULL,
    expires timestamptz NOT NULL
);
CREATE SEQUENCE tokens;

CREATE TABLE outbox (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    thread bytea  NOT NULL,
    place  bytea  NOT NULL,
    alert  bytea  NOT NULL,
    UNIQUE (thread, place)
);

-- The list of threads. The trigger keeps it, so an append is still one INSERT.
CREATE TABLE threads (
    thread  bytea       PRIMARY KEY,
    updated timestamptz NOT NULL
);
CREATE INDEX threads_newest_first ON threads (updated DESC, thread);

CREATE FUNCTION touch_thread() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO threads VALUES (NEW.thread, NEW.time)
    ON CONFLICT (thread) DO UPDATE SET updated = excluded.updated;
    RETURN NULL;
END
$$;
CREATE TRIGGER touch_thread AFTER INSERT ON records FOR EACH ROW EXECUTE FUNCTION touch_thread();
