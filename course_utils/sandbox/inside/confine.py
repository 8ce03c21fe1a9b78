"""The Linux sandbox: Landlock for files, seccomp for everything else, and resource limits."""

import ctypes
import errno
import os
import struct
import sys
from enum import StrEnum
from functools import cache
from stat import S_ISDIR
from typing import Any

from ...course.errors import CourseError

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = (
    1 << bit for bit in (1, 2, 3, 4, 5, 7, 8, 13, 14)
)
_RIGHTS_KNOWN_TO_ABI = {1: 13, 2: 14, 3: 15, 4: 15}
_SCRATCH = (
    _WRITE_FILE
    | _READ_FILE
    | _READ_DIR
    | _REMOVE_DIR
    | _REMOVE_FILE
    | _MAKE_DIR
    | _MAKE_FILE
    | _REFER
    | _TRUNCATE
)
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER, _INSTRUCTION_BYTES = 2, 8
_CLONE_THREAD = 0x10000

# All else fails with EPERM: sockets, new processes, signals, tracing, links, modes, owners, new limits.
_HARMLESS_CALLS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3 pipe pipe2
    sendfile ftruncate fsync fdatasync stat lstat fstat newfstatat statx statfs fstatfs access faccessat
    faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink
    unlinkat rename renameat renameat2 umask mmap munmap mremap mprotect madvise brk membarrier futex rseq
    set_robust_list set_tid_address rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    pause alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    times getrusage getrlimit sched_yield getcpu sched_getaffinity poll ppoll select pselect6 epoll_create1
    epoll_ctl epoll_wait epoll_pwait eventfd2 sendto recvfrom getsockname getpid getppid gettid getuid
    geteuid getgid getegid uname sysinfo getrandom exit exit_group
"""


class Obstacle(StrEnum):
    """Why a machine may have no sandbox."""

    NOT_LINUX = "the sandbox needs Linux"
    NO_LANDLOCK = "this Linux kernel has no Landlock"
    NO_SECCOMP = "libseccomp is not installed"
    REAL_KERNEL = "c.Limits.real_kernel runs notebooks with no sandbox"
    TOO_TIGHT = "the sandbox shuts out what notebooks need"
    BROKEN = "the sandbox failed its test"


class NotConfined(CourseError):
    """A refusal to run students' code, for want of a sandbox."""

    def __init__(self, obstacle: Obstacle, detail: str = "") -> None:
        self.obstacle = obstacle
        cause = f"{obstacle}: {detail}" if detail else obstacle
        super().__init__(f"Students' code was not run, because {cause}.")


def obstacle() -> Obstacle | None:
    """Return why this machine has no sandbox, or None if it has one."""
    if sys.platform != "linux":
        return Obstacle.NOT_LINUX
    if _landlock_abi() < 1:
        return Obstacle.NO_LANDLOCK
    try:
        system_call_filter()
    except (ImportError, RuntimeError, OSError):
        return Obstacle.NO_SECCOMP
    return None


def limit_resources(memory_mb: int, disk_mb: int) -> None:
    """Cap this process's memory, file size and open files, and have it die with its parent."""
    import resource
    import signal

    _libc().prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    with open("/proc/self/statm") as statm:
        in_use = int(statm.read().split()[0]) * resource.getpagesize()
    for kind, limit in {
        resource.RLIMIT_AS: in_use + memory_mb * 2**20,
        resource.RLIMIT_FSIZE: disk_mb * 2**20,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
    }.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard),) * 2)


def confine(scratch: str, readable: list[str], listable: list[str], memory_mb: int, disk_mb: int) -> None:
    """Shut this process in the sandbox. There is no way back, and threads started later are inside too."""
    limit_resources(memory_mb, disk_mb)
    _remember_listings(listable)
    _restrict_files(scratch, readable)
    _drop_capabilities()
    program = system_call_filter()
    described = struct.pack("HP", len(program) // _INSTRUCTION_BYTES, ctypes.addressof(program))
    _checked(_libc().prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, described, 0, 0))


def _restrict_files(scratch: str, readable: list[str]) -> None:
    """With Landlock, allow writing in `scratch` alone, and reading there and in `readable`."""
    import posix  # `os` goes through the stand-ins

    libc = _libc()
    known = (1 << _RIGHTS_KNOWN_TO_ABI.get(_landlock_abi(), 16)) - 1
    ruleset = _checked(libc.syscall(_CREATE_RULESET, struct.pack("Q", known), ctypes.c_size_t(8), 0))
    rules = [(scratch, _SCRATCH), (os.devnull, _READ_FILE | _WRITE_FILE | _TRUNCATE)]
    rules += [(path, _READ_FILE | _READ_DIR) for path in readable]
    for path, rights in rules:
        try:
            handle = posix.open(path, os.O_PATH)
        except OSError:
            continue  # not on this machine
        if not S_ISDIR(os.fstat(handle).st_mode):
            rights &= ~_READ_DIR
        _checked(libc.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & known, handle), 0))
        os.close(handle)
    _checked(libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    _checked(libc.syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


def _drop_capabilities() -> None:
    """Leave root only its right to read files of any owner, within what Landlock allows."""
    libc = _libc()
    keep = 1 << 2 if os.geteuid() == 0 else 0
    header = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
    if libc.capset(header, struct.pack("6I", keep, keep, 0, 0, 0, 0)):
        _checked(libc.capset(header, bytes(24)))


def _remember_listings(folders: list[str]) -> None:
    """List these folders now, for imports. Landlock's right to list them would reach a key too."""
    listings = {folder: os.listdir(folder) for folder in folders if os.path.isdir(folder)}
    real = os.listdir

    def listdir(path: Any = ".") -> Any:
        return list(listings[path]) if isinstance(path, str) and path in listings else real(path)

    if listings:
        vars(os)["listdir"] = vars(sys.modules["posix"])["listdir"] = listdir


@cache
def system_call_filter() -> ctypes.Array[ctypes.c_char]:
    """Return the seccomp program. It is compiled once, as that takes far longer than loading it."""
    import fcntl
    import socket
    import termios

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, *conditions: tuple[int, int, int]) -> None:
        """Allow a call. Each condition is an argument's position, a mask and the masked value."""
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
            tests = [seccomp.Arg(at, seccomp.MASKED_EQ, mask, value) for at, mask, value in conditions]
            rules.add_rule(seccomp.ALLOW, call, *tests)

    word, everything = 2**32 - 1, 2**64 - 1
    for call in _HARMLESS_CALLS.split():
        allow(call)
    for call, flags in (("open", 1), ("openat", 2)):  # older Landlock lets a read-only open truncate
        allow(call, (flags, os.O_TRUNC, 0))
        allow(call, (flags, os.O_ACCMODE, os.O_WRONLY))
        allow(call, (flags, os.O_ACCMODE, os.O_RDWR))
    for command in (*range(fcntl.F_SETLKW + 1), fcntl.F_DUPFD_CLOEXEC):  # not F_SETOWN, which can signal
        allow("fcntl", (1, word, command))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", (1, word, request))
    allow("clone", (0, _CLONE_THREAD, _CLONE_THREAD))
    allow("prlimit64", (0, word, 0), (2, everything, 0))
    allow("socketpair", (0, word, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM))  # cannot reach an address
    # The flags of clone3 cannot be filtered. Told that it is missing, libc uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    reading, writing = os.pipe()  # it holds more than the longest filter that the kernel takes
    with open(writing, "wb") as file:
        rules.export_bpf(file)
    with open(reading, "rb") as compiled:
        program = compiled.read()
    return ctypes.create_string_buffer(program, len(program))


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _landlock_abi() -> int:
    return int(_libc().syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
