
from scipy.spatial.distance import euclidean, sqeuclidean
from course_utils.exercises import *
from course_utils.exercises.shared import known
from course_utils.exercises.knn_week import KNN_WEEK as LESSON

NO_ROOT = known("no_root", sqeuclidean)
KEY = [
    Exercise("gap", 2, [Value("gap", Number(decimals=2), inputs=([0, 0], [1, 2]), oracle=euclidean,
                              mistakes=[NO_ROOT])], ["Pythagoras."]),
    Exercise("length", 2, [Function("length", Number(), public=[([0, 0], [3, 4])],
                                    hidden=[([7919.25, 2, 3], [7, 7, 9.5])], oracle=euclidean,
                                    mistakes=[NO_ROOT], from_scratch=True)], ["A loop."]),
    Exercise("pair", 2, [Value("total", Number(), oracle=lambda: 26),
                         Value("top", Number(), oracle=lambda: 17)], ["Add."]),
    Written("why", 1, [
        Criterion(1.5, "says that far rows are less alike", has="You linked distance to likeness.",
                  lacks="Say what distance means."),
        Criterion(0.5, "gives an example", has="Your example helps.", lacks="Give an example."),
    ]),
]
