BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('22294958f7b24cae9d403074cc21f72d','90_tiny',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('d21928b398524d51a8de8fba8490eb0d','gap_test','49f81b1f0530444290f1697e8e45bd21','GradeCell');
INSERT INTO "base_cell" VALUES('4ac058fcd2b1421ea86684828f2648bf','length_test','49f81b1f0530444290f1697e8e45bd21','GradeCell');
INSERT INTO "base_cell" VALUES('7a3c55a947e540c9b68c4d58fbcd0974','pair_test','49f81b1f0530444290f1697e8e45bd21','GradeCell');
INSERT INTO "base_cell" VALUES('4a911643f31b4851bfef4aab23a1dbe3','why','49f81b1f0530444290f1697e8e45bd21','GradeCell');
INSERT INTO "base_cell" VALUES('5c877917712642ffaf587275e1aedf2c','gap','49f81b1f0530444290f1697e8e45bd21','SolutionCell');
INSERT INTO "base_cell" VALUES('2197ebb0e617487ea447207e10a1eb4f','length','49f81b1f0530444290f1697e8e45bd21','SolutionCell');
INSERT INTO "base_cell" VALUES('6715af1181fc4e89b61ab81096dcb8f1','pair','49f81b1f0530444290f1697e8e45bd21','SolutionCell');
INSERT INTO "base_cell" VALUES('fc27457f31a14224b86e7c82682aba4b','why','49f81b1f0530444290f1697e8e45bd21','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('4038f233771c47a3b578897060562a7f','da55a782b62d4dd6b593bac88c028398','5c877917712642ffaf587275e1aedf2c',NULL,NULL);
INSERT INTO "comment" VALUES('7b6de5078e43452ea9a34bcb16b9ad2b','da55a782b62d4dd6b593bac88c028398','2197ebb0e617487ea447207e10a1eb4f',NULL,NULL);
INSERT INTO "comment" VALUES('65b0ffc46c7846d8ae0372b74a099994','da55a782b62d4dd6b593bac88c028398','6715af1181fc4e89b61ab81096dcb8f1',NULL,NULL);
INSERT INTO "comment" VALUES('e738331fe5644822aa6224aef7eb0231','da55a782b62d4dd6b593bac88c028398','fc27457f31a14224b86e7c82682aba4b',NULL,'Say why.');
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE course_earlier_mark (
	assignment VARCHAR(128) NOT NULL, 
	student VARCHAR(128) NOT NULL, 
	cell VARCHAR(128) NOT NULL, 
	note TEXT NOT NULL
);
INSERT INTO "course_earlier_mark" VALUES('90_tiny','simulated1','why','Mark: 0.5 (set aside: the answer or its points have changed; the answer was: A first try.)');
CREATE TABLE course_result (
	assignment VARCHAR(128) NOT NULL, 
	student VARCHAR(128) NOT NULL, 
	stamp VARCHAR(128) NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (assignment, student)
);
INSERT INTO "course_result" VALUES('90_tiny','simulated1','b01a592ef6ace0a5f66080a487f64180:83169db5bd539a2f288a9636b7d6e587','{"format": 1, "items": [{"id": "gap_test", "title": "Exercise: gap", "section": "1. Distance", "objective": "Work out distances and votes", "max_score": 1.0, "written": false, "answer": "gap = 5", "digest": "738a5c236c5a474f3c8d", "commented": ["gap"], "auto_score": 0.0, "verdicts": [{"part": "gap", "outcome": "a known mistake", "message": "That is the squared distance. One step is left.", "detail": "", "mistake": "no_root", "credit": 0}], "error": "", "doubt": ""}, {"id": "length_test", "title": "Exercise: length", "section": "1. Distance", "objective": "Work out distances and votes", "max_score": 3.0, "written": false, "answer": "def length(a, b):\n    return math.dist(a, b)", "digest": "bf4dfa5da9b8a5591347", "commented": ["length"], "auto_score": 3.0, "verdicts": [{"part": "length", "outcome": "right", "message": "", "detail": "", "mistake": "", "credit": 1}], "error": "", "doubt": ""}, {"id": "pair_test", "title": "Exercise: pair", "section": "1. Distance", "objective": "Work out distances and votes", "max_score": 2.0, "written": false, "answer": "total = sum(values)\ntop = max(values)", "digest": "b99206dc95a78514f943", "commented": ["pair"], "auto_score": 2.0, "verdicts": [{"part": "total", "outcome": "right", "message": "", "detail": "", "mistake": "", "credit": 1}, {"part": "top", "outcome": "right", "message": "", "detail": "", "mistake": "", "credit": 1}], "error": "", "doubt": ""}, {"id": "why", "title": "Written answer: why?", "section": "1. Distance", "objective": "Explain a KNN prediction", "max_score": 2.0, "written": true, "answer": "Rows that lie far apart have less in common.", "digest": "d39a87255c68a65bbdc0", "commented": ["why"], "auto_score": null, "verdicts": [], "error": "", "doubt": ""}], "repairs": [], "flags": [], "problem": ""}');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('220bd07233e24714b7153434001e4f4d','da55a782b62d4dd6b593bac88c028398','d21928b398524d51a8de8fba8490eb0d',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('c95faeebcd984c19b1c1fd8b23e71ec5','da55a782b62d4dd6b593bac88c028398','4ac058fcd2b1421ea86684828f2648bf',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('30a6ef32ec2c4bfb933a8ae066334a95','da55a782b62d4dd6b593bac88c028398','7a3c55a947e540c9b68c4d58fbcd0974',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('94837c7194d8406fa5c86998d4923098','da55a782b62d4dd6b593bac88c028398','4a911643f31b4851bfef4aab23a1dbe3',NULL,1.5,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('d21928b398524d51a8de8fba8490eb0d',1.0,'code');
INSERT INTO "grade_cells" VALUES('4ac058fcd2b1421ea86684828f2648bf',3.0,'code');
INSERT INTO "grade_cells" VALUES('7a3c55a947e540c9b68c4d58fbcd0974',2.0,'code');
INSERT INTO "grade_cells" VALUES('4a911643f31b4851bfef4aab23a1dbe3',2.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('49f81b1f0530444290f1697e8e45bd21','90_tiny','22294958f7b24cae9d403074cc21f72d','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('5c877917712642ffaf587275e1aedf2c');
INSERT INTO "solution_cells" VALUES('2197ebb0e617487ea447207e10a1eb4f');
INSERT INTO "solution_cells" VALUES('6715af1181fc4e89b61ab81096dcb8f1');
INSERT INTO "solution_cells" VALUES('fc27457f31a14224b86e7c82682aba4b');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('0df9f2a9a2294e938344327b45c7b048','setup','code',1,'from course_utils.notebook import connect

check, hint, progress, grade = connect("90_tiny")','dedc30ae3b749db962e9331294533572','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('f6527c8760bc4378ad52588c171052f1','gap','code',0,'# Your answer: gap
gap = ...','d38032b5faa89b924b3e23a2ee533858','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('de1f82db43c848abae13a9bdecc641c7','gap_test','code',1,'check("gap", gap)
### BEGIN HIDDEN TESTS
grade("gap", gap)
### END HIDDEN TESTS','9f98399609238391dc7de2f8f14caece','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('a08b38141a0545f28565b1e68596d95d','length','code',0,'# Your answer: length
def length(a, b):
    return ...','9c616f653ade4d43046c46286944d29f','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('1738375d915244a3a153504a58cca3fb','length_test','code',1,'check("length", length)
### BEGIN HIDDEN TESTS
grade("length", length)
### END HIDDEN TESTS','99857aaa2a820058aeec63b0264e38f0','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('23e704c4cd0a4aefa5e9d859a39bd1c6','values','code',1,'values = [4, 5, 17]','d0114e9d425a5fdf508ce9f7c85a800d','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('e4eda039babe486fb0bcdd2890f25ab5','pair','code',0,'# Your answer: pair
total = ...
top = ...','998419744749ee5abfd39b383eb4c0f9','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('2914c1e8a6364990b3cd6828c9359981','pair_test','code',1,'check("pair", total, top)
### BEGIN HIDDEN TESTS
grade("pair", total, top)
### END HIDDEN TESTS','266b86d36207ce9bcde5f9fb659821f8','49f81b1f0530444290f1697e8e45bd21');
INSERT INTO "source_cell" VALUES('af7bad64fdd84a19b81a055e6e4efbf3','why','markdown',0,'<!-- Your answer: why -->
*Double-click here and replace this line with your answer.*','15302cc799569641e7d1ba973480acd2','49f81b1f0530444290f1697e8e45bd21');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('simulated1',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('ea9ea04dcb794fdf9024014b2be9ca37','22294958f7b24cae9d403074cc21f72d','simulated1','2027-01-01 10:00:00.000000',NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('da55a782b62d4dd6b593bac88c028398','ea9ea04dcb794fdf9024014b2be9ca37','49f81b1f0530444290f1697e8e45bd21',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
