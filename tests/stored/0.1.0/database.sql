BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE documents (
	"key" VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	updated DOUBLE NOT NULL, 
	first_holder VARCHAR, 
	second_holder VARCHAR, 
	content TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "documents" VALUES('3ZWP1lsExEZ_FUgBaKK9Sg',2,1.79904177814804387093e+09,'3eb1bd439947eb762998e566ccc2e099',NULL,'{"format":1,"owner":"3eb1bd439947eb762998e566ccc2e099","holders":["3eb1bd439947eb762998e566ccc2e099"],"id":"3ZWP1lsExEZ_FUgBaKK9Sg","version":2,"step":3,"updated":1799041778.1480439,"invite":null,"think_seconds":1.0,"pace_seconds":0.5,"paused":false,"single_step":false,"resigned":null,"rematch":null,"is_rated":false,"rating":null,"problem":null,"game":"reversi","seats":[{"player":"human","name":"","holder":"3eb1bd439947eb762998e566ccc2e099","rating":null,"uses_clock":false},{"player":"human","name":"","holder":"3eb1bd439947eb762998e566ccc2e099","rating":null,"uses_clock":false}],"ply":2,"turn":0,"outcome":null,"record":{"position":null,"moves":["f5","f6"],"players":[],"result":null,"tags":{},"variations":[["f5","d6","c3"]],"comments":[]}}');
INSERT INTO "documents" VALUES('tanOIT846r3MZDqTPt1iAA',1,1.79904177815944242477e+09,'3eb1bd439947eb762998e566ccc2e099',NULL,'{"format":1,"owner":"3eb1bd439947eb762998e566ccc2e099","holders":["3eb1bd439947eb762998e566ccc2e099"],"id":"tanOIT846r3MZDqTPt1iAA","version":1,"step":1,"updated":1799041778.1594424,"invite":null,"think_seconds":1.0,"pace_seconds":0.5,"paused":false,"single_step":false,"resigned":null,"rematch":null,"is_rated":false,"rating":null,"problem":null,"game":"morris:twelve","seats":[{"player":"human","name":"","holder":"3eb1bd439947eb762998e566ccc2e099","rating":null,"uses_clock":false},{"player":"level:3","name":"","holder":null,"rating":null,"uses_clock":false}],"ply":2,"turn":0,"outcome":null,"record":{"position":null,"moves":["a1","d2"],"players":[],"result":null,"tags":{},"variations":[],"comments":[]}}');
CREATE INDEX ix_documents_second_holder ON documents (second_holder);
CREATE INDEX ix_documents_first_holder ON documents (first_holder);
COMMIT;
