-- Schema version 1, from pg_dump --inserts, without its comments, its settings and the schema's name.

CREATE FUNCTION touch_thread() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO threads VALUES (NEW.thread, NEW.time)
    ON CONFLICT (thread) DO UPDATE SET updated = excluded.updated;
    RETURN NULL;
END
$$;

CREATE TABLE leases (
    thread bytea NOT NULL,
    token bigint NOT NULL,
    expires timestamp with time zone NOT NULL
);

CREATE TABLE outbox (
    id bigint NOT NULL,
    thread bytea NOT NULL,
    place bytea NOT NULL,
    alert bytea NOT NULL
);

ALTER TABLE outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE records (
    thread bytea NOT NULL,
    seq bigint NOT NULL,
    parent bigint NOT NULL,
    kind bytea NOT NULL,
    "time" timestamp with time zone NOT NULL,
    data bytea
);

CREATE TABLE threads (
    thread bytea NOT NULL,
    updated timestamp with time zone NOT NULL
);

CREATE SEQUENCE tokens
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE workbook_schema (
    version integer NOT NULL
);

INSERT INTO outbox OVERRIDING SYSTEM VALUE VALUES (1, 'storm', '3.0', '{"city":"Oslo","message":"A storm is coming to Oslo. Stay indoors."}');

INSERT INTO records VALUES ('storm', 1, 0, 'step', '2026-12-25 09:11:57.623636+00', '{"writes":[{"node":"__start__","update":{"messages":[{"id":"q1","type":"human","content":"Send a storm alert for Oslo and Bergen"}]}}],"next":[{"node":"model"}]}');
INSERT INTO records VALUES ('storm', 2, 1, 'request.1', '2026-12-25 09:11:57.625093+00', '{"task":0,"data":{"new":[{"model":"forecaster","stream":true,"stream_options":{"include_usage":true},"tool_choice":"required","tools":[{"function":{"name":"get_user_location","description":"Find out where the current user is.","parameters":{"type":"object","properties":{},"additionalProperties":false}},"type":"function"},{"function":{"name":"get_weather_for_location","description":"Report the weather in one city.","parameters":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false}},"type":"function"},{"function":{"name":"send_storm_alert","description":"Send a storm alert to everyone in one city. It cannot be called back.","parameters":{"type":"object","properties":{"city":{"type":"string"},"message":{"type":"string"}},"required":["city","message"],"additionalProperties":false}},"type":"function"},{"function":{"name":"ResponseFormat","description":"The final answer to the user.","parameters":{"type":"object","properties":{"punny_response":{"type":"string","description":"What to tell the user, with a pun."},"weather_conditions":{"type":"string","description":"The weather in a few plain words, if known."}},"required":["punny_response"],"additionalProperties":false}},"type":"function"}]},{"content":"You are a weather forecaster who answers in puns. Never forecast until you know the place. If the user means where they are, look that up first.","role":"system"},{"content":"Send a storm alert for Oslo and Bergen","role":"user"}],"ranges":[[0,3]]}}');
INSERT INTO records VALUES ('storm', 3, 1, 'step', '2026-12-25 09:11:57.626212+00', '{"writes":[{"node":"model","update":{"messages":[{"id":"NEEDVXSGCHRIOXPX","type":"ai","content":"","tool_calls":[{"id":"call_1","name":"send_storm_alert","args":{"city":"Oslo","message":"A storm is coming to Oslo. Stay indoors."}},{"id":"call_2","name":"send_storm_alert","args":{"city":"Bergen","message":"A storm is coming to Bergen. Stay indoors."}}],"usage":{"prompt_tokens":278,"completion_tokens":43,"total_tokens":321},"finish_reason":"tool_calls","opaque":{"v":1,"from":"a83c50da09e8"}}]}}],"next":[{"node":"tools","input":{"id":"call_1","name":"send_storm_alert","args":{"city":"Oslo","message":"A storm is coming to Oslo. Stay indoors."}}},{"id":1,"node":"tools","input":{"id":"call_2","name":"send_storm_alert","args":{"city":"Bergen","message":"A storm is coming to Bergen. Stay indoors."}}}]}');
INSERT INTO records VALUES ('storm', 4, 3, 'question', '2026-12-25 09:11:57.626671+00', '{"task":0,"data":{"id":"3.0/approve","path":["tools"],"value":{"tool":"send_storm_alert","args":{"city":"Oslo","message":"A storm is coming to Oslo. Stay indoors."}},"schema":{"type":"object","properties":{"approve":{"type":"boolean"},"args":{"type":"object","additionalProperties":true},"reason":{"type":"string"}},"required":["approve"],"additionalProperties":false}}}');
INSERT INTO records VALUES ('storm', 5, 3, 'question', '2026-12-25 09:11:57.626986+00', '{"task":1,"data":{"id":"3.1/approve","path":["tools"],"value":{"tool":"send_storm_alert","args":{"city":"Bergen","message":"A storm is coming to Bergen. Stay indoors."}},"schema":{"type":"object","properties":{"approve":{"type":"boolean"},"args":{"type":"object","additionalProperties":true},"reason":{"type":"string"}},"required":["approve"],"additionalProperties":false}}}');
INSERT INTO records VALUES ('storm', 6, 3, 'answer 3.0/approve', '2026-12-25 09:11:57.629583+00', '{"task":0,"data":{"approve":true}}');
INSERT INTO records VALUES ('storm', 7, 3, 'question', '2026-12-25 09:11:57.630774+00', '{"task":1,"data":{"id":"3.1/approve","path":["tools"],"value":{"tool":"send_storm_alert","args":{"city":"Bergen","message":"A storm is coming to Bergen. Stay indoors."}},"schema":{"type":"object","properties":{"approve":{"type":"boolean"},"args":{"type":"object","additionalProperties":true},"reason":{"type":"string"}},"required":["approve"],"additionalProperties":false}}}');
INSERT INTO records VALUES ('storm', 8, 3, 'write', '2026-12-25 09:11:57.636744+00', '{"task":0,"data":{"messages":[{"id":"I62OTWGX53JAKVKD","type":"tool","content":"The alert went out to Oslo.","name":"send_storm_alert","tool_call_id":"call_1"}]}}');

INSERT INTO threads VALUES ('storm', '2026-12-25 09:11:57.636744+00');

INSERT INTO workbook_schema VALUES (1);

SELECT pg_catalog.setval('outbox_id_seq', 1, true);

SELECT pg_catalog.setval('tokens', 2, true);

ALTER TABLE ONLY leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (thread);

ALTER TABLE ONLY outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);

ALTER TABLE ONLY outbox
    ADD CONSTRAINT outbox_thread_place_key UNIQUE (thread, place);

ALTER TABLE ONLY records
    ADD CONSTRAINT records_pkey PRIMARY KEY (thread, seq);

ALTER TABLE ONLY threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (thread);

CREATE INDEX threads_newest_first ON threads USING btree (updated DESC, thread);

CREATE TRIGGER touch_thread AFTER INSERT ON records FOR EACH ROW EXECUTE FUNCTION touch_thread();
