"""Why a machine may have no sandbox."""

from enum import StrEnum

from ..course.errors import CourseError


class Obstacle(StrEnum):
    NOT_LINUX = "the sandbox needs Linux"
    NO_LANDLOCK = "this Linux kernel has no Landlock"
    NO_SECCOMP = "libseccomp is not installed"
    REAL_KERNEL = "c.Limits.real_kernel runs notebooks with no sandbox"
    TOO_TIGHT = "the sandbox shuts out what notebooks need"
    BROKEN = "the sandbox failed its test"


class NotConfined(CourseError):
    def __init__(self, obstacle: Obstacle, detail: str = "") -> None:
        self.obstacle = obstacle
        cause = f"{obstacle}: {detail}" if detail else obstacle
        super().__init__(f"Students' code was not run, because {cause}.")
