"""What came back from the sandbox, joined to the plan that asked for it."""

from dataclasses import dataclass

from ..recovery.plan import Look, Run, Step
from ..recovery.rebuild import Block
from ..sandbox.replies import Reply
from ..sandbox.watch import Cause


@dataclass(frozen=True)
class Evidence:
    cells: dict[Block, Reply]
    observations: list[tuple[Look, Reply]]

    @classmethod
    def of(cls, steps: list[Step], replies: list[Reply]) -> "Evidence":
        pairs = list(zip(steps, replies, strict=True))
        cells = {step.block: reply for step, reply in pairs if isinstance(step, Run)}
        return cls(cells, [(step, reply) for step, reply in pairs if isinstance(step, Look)])

    @property
    def waited(self) -> bool:
        replies = [*self.cells.values(), *(reply for _, reply in self.observations)]
        return any(reply.stopped is Cause.WAIT for reply in replies)
