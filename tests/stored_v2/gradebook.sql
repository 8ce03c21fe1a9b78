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
INSERT INTO "assignment" VALUES('1e56db537d904727ad32f829e1b04766','90_tiny',NULL,'default_course');
INSERT INTO "assignment" VALUES('48dfff068022495fb6d18c5500aeb777','95_own',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('37cb8823e2b942ac8b8fdd3531ba1f19','gap_test','e8a5cfa7717644e6acddf33d0eaa609d','GradeCell');
INSERT INTO "base_cell" VALUES('a547d5b5666f49e182f9bf57944f3f7f','length_test','e8a5cfa7717644e6acddf33d0eaa609d','GradeCell');
INSERT INTO "base_cell" VALUES('4988d474778340af807beaa817343e2b','pair_test','e8a5cfa7717644e6acddf33d0eaa609d','GradeCell');
INSERT INTO "base_cell" VALUES('7415a6c83d264d8889dfb3074594ef88','why','e8a5cfa7717644e6acddf33d0eaa609d','GradeCell');
INSERT INTO "base_cell" VALUES('dfbb51aae3394aecabe19a77502f1d72','gap','e8a5cfa7717644e6acddf33d0eaa609d','SolutionCell');
INSERT INTO "base_cell" VALUES('15907587453a4ed9964befa227cf6205','length','e8a5cfa7717644e6acddf33d0eaa609d','SolutionCell');
INSERT INTO "base_cell" VALUES('2530532dc0ef47a297f352533338564e','pair','e8a5cfa7717644e6acddf33d0eaa609d','SolutionCell');
INSERT INTO "base_cell" VALUES('16614b0ae11242f48063a0cefaa5c637','why','e8a5cfa7717644e6acddf33d0eaa609d','SolutionCell');
INSERT INTO "base_cell" VALUES('115a3792510f4862a2152a1e12c6296e','sums_test','d4a3f32ef0be4114bb7095d9c0a3e03f','GradeCell');
INSERT INTO "base_cell" VALUES('aadfc70a9fcc4820aa662d2e3cd337ee','sums','d4a3f32ef0be4114bb7095d9c0a3e03f','SolutionCell');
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
INSERT INTO "comment" VALUES('facc567489ef45a2aa276842ed3fc777','71e6e24954da40a7b59bfef1d84ef63c','dfbb51aae3394aecabe19a77502f1d72',NULL,NULL);
INSERT INTO "comment" VALUES('c928ccd4f21344b4b9f93963aa48b50a','71e6e24954da40a7b59bfef1d84ef63c','15907587453a4ed9964befa227cf6205',NULL,NULL);
INSERT INTO "comment" VALUES('7dfcebc92bb74887b2945631a4411775','71e6e24954da40a7b59bfef1d84ef63c','2530532dc0ef47a297f352533338564e',NULL,NULL);
INSERT INTO "comment" VALUES('712042da5a2a409e91a74c05bf96076c','71e6e24954da40a7b59bfef1d84ef63c','16614b0ae11242f48063a0cefaa5c637',NULL,'Say why.');
INSERT INTO "comment" VALUES('bcc0eaaf11f54bb98c4d8c059934d82d','f4f257f0488d43dfb6ec7fa6b23af07e','aadfc70a9fcc4820aa662d2e3cd337ee',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE course_marking (
	assignment VARCHAR(128) NOT NULL, 
	student VARCHAR(128) NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (assignment, student)
);
INSERT INTO "course_marking" VALUES('90_tiny','simulated1','{"format": 1, "ticked": [{"cell": "why", "digest": "aab74816906a134419c3", "score": 0.5, "ticks": {"22559f18": false, "6fb686ea": true}, "typed": false, "marker": ""}, {"cell": "why", "digest": "5de249f1b1f2091509c8", "score": 1.25, "ticks": {"22559f18": true, "6fb686ea": false}, "typed": false, "marker": ""}], "offers": []}');
CREATE TABLE course_marking_scheme (
	assignment VARCHAR(128) NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (assignment)
);
INSERT INTO "course_marking_scheme" VALUES('90_tiny','{"format": 1, "secret": "70f565401f9602a52db4380d416a361e", "key": "0f35f5004fa286ef488d85d88574a28f", "rubrics": {"why": [{"id": "22559f18", "points": 1.25, "looks_for": "says that far rows are less alike", "has": "You linked distance to likeness.", "lacks": "Say what distance means.", "level": false, "declared": {"points": 1.5, "looks_for": "says that far rows are less alike", "has": "You linked distance to likeness.", "lacks": "Say what distance means."}}, {"id": "6fb686ea", "points": 0.75, "looks_for": "gives an example", "has": "Your example helps.", "lacks": "Give an example.", "level": false, "declared": {"points": 0.5, "looks_for": "gives an example", "has": "Your example helps.", "lacks": "Give an example."}}]}, "notes": {"why": []}, "markers": [], "dealt": {}}');
CREATE TABLE course_result (
	assignment VARCHAR(128) NOT NULL, 
	student VARCHAR(128) NOT NULL, 
	stamp VARCHAR(128) NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (assignment, student)
);
INSERT INTO "course_result" VALUES('90_tiny','simulated1','21677d7484dabb5c35b9600e253956e6:a06d52cbfd15ca3be1fdbd41491d64d9','{"format": 1, "items": [{"id": "gap_test", "title": "Exercise 1: gap", "section": "1. Distance", "objective": "Work out distances and votes", "max_score": 1.0, "written": false, "answer": "gap = 5", "digest": "738a5c236c5a474f3c8d", "commented": ["gap"], "auto_score": 0.0, "verdicts": [{"part": "gap", "outcome": "a known mistake", "message": "That is the squared distance. One step is left.", "detail": "", "mistake": "no_root", "credit": 0}], "error": "", "doubt": "", "builds_on": [], "work": "22285a1d280552756868", "fits": [], "numbers": [], "working": []}, {"id": "length_test", "title": "Exercise 2: length", "section": "1. Distance", "objective": "Work out distances and votes", "max_score": 3.0, "written": false, "answer": "def length(a, b):\n    return math.dist(a, b)", "digest": "bf4dfa5da9b8a5591347", "commented": ["length"], "auto_score": 3.0, "verdicts": [{"part": "length", "outcome": "right", "message": "", "detail": "", "mistake": "", "credit": 1}], "error": "", "doubt": "", "builds_on": [], "work": "4e07c276180c5cec1f40", "fits": [], "numbers": [], "working": []}, {"id": "pair_test", "title": "Exercise 3: pair", "section": "1. Distance", "objective": "Work out distances and votes", "max_score": 2.0, "written": false, "answer": "total = sum(values)\ntop = max(values)", "digest": "b99206dc95a78514f943", "commented": ["pair"], "auto_score": 2.0, "verdicts": [{"part": "total", "outcome": "right", "message": "", "detail": "", "mistake": "", "credit": 1}, {"part": "top", "outcome": "right", "message": "", "detail": "", "mistake": "", "credit": 1}], "error": "", "doubt": "", "builds_on": [], "work": "15c6c20da5c16070b813", "fits": [], "numbers": [], "working": []}, {"id": "why", "title": "Written answer: why?", "section": "1. Distance", "objective": "Explain a KNN prediction", "max_score": 2.0, "written": true, "answer": "Far rows are less alike.", "digest": "5de249f1b1f2091509c8", "commented": ["why"], "auto_score": null, "verdicts": [], "error": "", "doubt": "", "builds_on": [], "work": "58e2a713f5271f250aca", "fits": [], "numbers": [], "working": []}], "repairs": [], "flags": [], "problem": "", "try_again": false, "own_cell_ids": []}');
INSERT INTO "course_result" VALUES('95_own','simulated1','f8577a09ff6bbf215d557c26faf40dfe:3cd1f086102f17f9cb57e621e2472db8','{"format": 1, "items": [{"id": "sums_test", "title": "Exercise 1: squares", "section": "Own", "objective": "Objective 1", "max_score": 2.0, "written": false, "answer": "squares = [130, 166, 52]\ntotal = 348", "digest": "4d9a770d8f288db86210", "commented": ["sums"], "auto_score": 1.0, "verdicts": [{"part": "squares", "outcome": "a known mistake", "message": "You doubled.", "detail": "", "mistake": "doubled", "credit": 0}, {"part": "total", "outcome": "right", "message": "This follows from your earlier answer, so it keeps its marks.", "detail": "", "mistake": "", "credit": 1}], "error": "", "doubt": "", "builds_on": [], "work": "0e3837edfbf4f6e1e4a1", "fits": [], "numbers": ["`sides` is [65, 83, 26]"], "working": ["65 times 65 is 4225.", "83 times 83 is 6889.", "26 times 26 is 676."]}], "repairs": [], "flags": [], "problem": "", "try_again": false, "own_cell_ids": []}');
CREATE TABLE course_set_aside (
	assignment VARCHAR(128) NOT NULL, 
	student VARCHAR(128) NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (assignment, student)
);
INSERT INTO "course_set_aside" VALUES('90_tiny','simulated1','{"format": 1, "decisions": [{"cell": "why", "score": 0.5, "extra_credit": null, "comments": {}, "final": true, "about": {"id": "why", "title": "Written answer: why?", "section": "1. Distance", "objective": "Explain a KNN prediction", "max_score": 2.0, "written": true, "answer": "A first try.", "digest": "aab74816906a134419c3", "commented": ["why"], "auto_score": null, "verdicts": [], "error": "", "doubt": "", "builds_on": [], "work": "14197bc0dec238bd91b9", "fits": [], "numbers": [], "working": []}, "stamp": "e69e56c40fc6bcaf661fa532e59ca965", "note": ""}]}');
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
INSERT INTO "grade" VALUES('4c59db8cf0ec4d01bea1f047e5212c5c','71e6e24954da40a7b59bfef1d84ef63c','37cb8823e2b942ac8b8fdd3531ba1f19',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('9478adbed3954e3d8a59eef01573f582','71e6e24954da40a7b59bfef1d84ef63c','a547d5b5666f49e182f9bf57944f3f7f',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('68662102191f4eaeaf4e092bfa55c953','71e6e24954da40a7b59bfef1d84ef63c','4988d474778340af807beaa817343e2b',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('ef05439c76cf4b699cfa70beecfa0946','71e6e24954da40a7b59bfef1d84ef63c','7415a6c83d264d8889dfb3074594ef88',NULL,1.25,NULL,0);
INSERT INTO "grade" VALUES('7b9f7e07bbf94977b85bd3499367968f','f4f257f0488d43dfb6ec7fa6b23af07e','115a3792510f4862a2152a1e12c6296e',1.0,NULL,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('37cb8823e2b942ac8b8fdd3531ba1f19',1.0,'code');
INSERT INTO "grade_cells" VALUES('a547d5b5666f49e182f9bf57944f3f7f',3.0,'code');
INSERT INTO "grade_cells" VALUES('4988d474778340af807beaa817343e2b',2.0,'code');
INSERT INTO "grade_cells" VALUES('7415a6c83d264d8889dfb3074594ef88',2.0,'markdown');
INSERT INTO "grade_cells" VALUES('115a3792510f4862a2152a1e12c6296e',2.0,'code');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('e8a5cfa7717644e6acddf33d0eaa609d','90_tiny','1e56db537d904727ad32f829e1b04766','{"display_name": "Python 3", "language": "python", "name": "python3"}');
INSERT INTO "notebook" VALUES('d4a3f32ef0be4114bb7095d9c0a3e03f','95_own','48dfff068022495fb6d18c5500aeb777','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('dfbb51aae3394aecabe19a77502f1d72');
INSERT INTO "solution_cells" VALUES('15907587453a4ed9964befa227cf6205');
INSERT INTO "solution_cells" VALUES('2530532dc0ef47a297f352533338564e');
INSERT INTO "solution_cells" VALUES('16614b0ae11242f48063a0cefaa5c637');
INSERT INTO "solution_cells" VALUES('aadfc70a9fcc4820aa662d2e3cd337ee');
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
INSERT INTO "source_cell" VALUES('540f30d6917a4c3ab1b15ea1a128ee07','setup','code',1,'from course_utils.notebook import connect

check, hint, progress, grade = connect("90_tiny")','dedc30ae3b749db962e9331294533572','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('e862d832f370474097836023b75c20bb','gap','code',0,'# Your answer: gap
gap = ...','d38032b5faa89b924b3e23a2ee533858','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('4c055c91f7224af6987afd51172865cf','gap_test','code',1,'check("gap", gap)
### BEGIN HIDDEN TESTS
grade("gap", gap)
### END HIDDEN TESTS','9f98399609238391dc7de2f8f14caece','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('5b5f7c59d5f54c9188ab28db58ed5e65','length','code',0,'# Your answer: length
def length(a, b):
    return ...','9c616f653ade4d43046c46286944d29f','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('42b63a7eb2834b199a4e57bef35d5eaa','length_test','code',1,'check("length", length)
### BEGIN HIDDEN TESTS
grade("length", length)
### END HIDDEN TESTS','99857aaa2a820058aeec63b0264e38f0','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('536c481b5b2f4f88af91db53cd7fb982','values','code',1,'values = [4, 5, 17]','d0114e9d425a5fdf508ce9f7c85a800d','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('5ca52aabf7e24afb97870aefab2f1e94','pair','code',0,'# Your answer: pair
total = ...
top = ...','998419744749ee5abfd39b383eb4c0f9','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('ce420de8cd8a44f589e416a35d7a15bb','pair_test','code',1,'check("pair", total, top)
### BEGIN HIDDEN TESTS
grade("pair", total, top)
### END HIDDEN TESTS','266b86d36207ce9bcde5f9fb659821f8','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('eb73465fc1484e279025b29fe9aa9c89','why','markdown',0,'<!-- Your answer: why -->
*Double-click here and replace this line with your answer.*','15302cc799569641e7d1ba973480acd2','e8a5cfa7717644e6acddf33d0eaa609d');
INSERT INTO "source_cell" VALUES('e3237475edf949bebc2c001d4f1e2c42','setup','code',1,'from course_utils.notebook import connect, own_numbers
check, hint, progress, grade = connect("95_own")','c2f26c33608bfd459cdddf5d182f60f6','d4a3f32ef0be4114bb7095d9c0a3e03f');
INSERT INTO "source_cell" VALUES('0234cfcdb6c04e6fa5dc713ce8bcf9f5','numbers','code',1,'sides = own_numbers("sums")','42b3502af3a484ae5bd9718e30ec8051','d4a3f32ef0be4114bb7095d9c0a3e03f');
INSERT INTO "source_cell" VALUES('b4e9d30d4dd349d7aa04e51cb2166f85','sums','code',0,'# Your answer: sums
squares = ...
total = ...','bf13a5d7404b48b7c2a23eaa5f0f150c','d4a3f32ef0be4114bb7095d9c0a3e03f');
INSERT INTO "source_cell" VALUES('ebecf0a6ceb84a3080d697f338a73168','sums_test','code',1,'check("sums", squares, total)
### BEGIN HIDDEN TESTS
grade("sums", squares, total)
### END HIDDEN TESTS','025a66b507d4441693a09a3de0017d32','d4a3f32ef0be4114bb7095d9c0a3e03f');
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
INSERT INTO "submitted_assignment" VALUES('fddf18cad3c14f44a17cd1708e025fb6','1e56db537d904727ad32f829e1b04766','simulated1','2027-01-01 10:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('55c635464507445296ab9261190402ac','48dfff068022495fb6d18c5500aeb777','simulated1','2027-01-01 11:00:00.000000',NULL);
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
INSERT INTO "submitted_notebook" VALUES('71e6e24954da40a7b59bfef1d84ef63c','fddf18cad3c14f44a17cd1708e025fb6','e8a5cfa7717644e6acddf33d0eaa609d',0,NULL);
INSERT INTO "submitted_notebook" VALUES('f4f257f0488d43dfb6ec7fa6b23af07e','55c635464507445296ab9261190402ac','d4a3f32ef0be4114bb7095d9c0a3e03f',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
