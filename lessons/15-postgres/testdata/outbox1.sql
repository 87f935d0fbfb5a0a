CREATE TABLE outbox_1 (
	id     INTEGER PRIMARY KEY,
	thread TEXT NOT NULL,
	place  TEXT NOT NULL,
	alert  TEXT NOT NULL,
	UNIQUE (thread, place)
);
INSERT INTO outbox_1 VALUES (1, 'storm', '3.0', '{"city":"Oslo","message":"Stay indoors."}');
