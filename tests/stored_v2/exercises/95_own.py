
from course_utils.exercises import *

def draw(random):
    return {"sides": random.sample(range(11, 99), 3)}

KEY = [Exercise("sums", 1, [
    Value("squares", Numbers(), oracle=lambda sides: [s * s for s in sides],
          mistakes=[Mistake("doubled", "You doubled.", lambda sides: [2 * s for s in sides])]),
    Value("total", Number(), oracle=lambda sides: sum(s * s for s in sides),
          follows=Follows(["squares"], lambda squares, sides: sum(squares))),
], [], own_numbers=OwnNumbers(draw, lambda sides: [f"{s} times {s} is {s * s}." for s in sides]))]
