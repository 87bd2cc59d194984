"""Which steps a post tells: those in force that the forum lacks, and those it has read that were undone.

A step that is undone never comes back, so what the forum knows is a union over the posts that were copied,
in any order. A post copied only in part may or may not have told a given step. It is taken the safe way:
what it holds is told again if still in force, and corrected if not.
"""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from itertools import takewhile

from ...audiences import log
from ...audiences.scene import Scene
from ...models import PLAYED, CopiedPost, Step, StepKind
from ...services.copying import Contents

ARRIVALS = (StepKind.CREATE, StepKind.JOIN, StepKind.BALANCE)


def before_first_turn(steps: Iterable[Step]) -> list[Step]:
    return list(takewhile(lambda step: step.kind not in (*PLAYED, StepKind.END), steps))


def contents_of(post: CopiedPost) -> Contents:
    return Contents(post.at, post.tells, post.retracts)


class News:
    """What the forum has been told, against what is in force at the scene's step.

    `lost` is the id of a copied post: neither it nor any later one reached the forum.
    """

    def __init__(self, scene: Scene, lost: int | None = None) -> None:
        self.scene = scene
        rows = list(scene.combat.copied_posts.select_related("author"))
        kept = list(takewhile(lambda post: post.pk != lost or post.key == CopiedPost.EARLIER, rows))
        self.lost = [post.pk for post in rows[len(kept) :]]
        self.posts = [post for post in kept if not post.withdrawn]
        self._withdrawn = sorted({*self.lost, *(post.pk for post in rows if post.withdrawn)})

        steps = scene.steps.exclude(kind=StepKind.UNDO)
        self.in_force = set(steps.values_list("number", flat=True)) - log.undone_numbers(scene)
        complete = [post for post in self.posts if post.complete]
        self.told = {number for post in complete for number in post.tells}
        corrected = {number for post in complete for number in post.retracts}
        # A co-GM may have played and copied since the scene was read.
        read = {number for post in self.posts for number in post.tells if number <= scene.step.number}
        self.to_retract = sorted(read - self.in_force - corrected)

    def everything(self) -> Contents:
        """All that is new for the forum; if nothing is, the last post again."""
        # A correction sends the forum back to before the first step that it retracts.
        since = {number for number in self.in_force if self.to_retract and number > self.to_retract[0]}
        news = Contents(self.scene.step.number, sorted(self.in_force - self.told | since), self.to_retract)
        if self.is_new(news):
            return news
        for post in reversed(self.posts):
            if post.complete and post.key != CopiedPost.EARLIER and self.in_force.issuperset(post.tells):
                return contents_of(post)
        return self.round(log.last_round_played(self.scene))

    def correction(self) -> Contents | None:
        """The one that is due, or else the last that was copied."""
        if self.to_retract:
            return self.everything()
        return next((contents_of(post) for post in reversed(self.posts) if post.retracts), None)

    def opening(self) -> Contents:
        return self._only(before_first_turn(log.steps_in_force(self.scene, 1, 1)))

    def round(self, number: int) -> Contents:
        """The whole round, whatever has been told of it. The last round also has what followed it."""
        if not number:
            return self.opening()
        last = number + (number == log.last_round_played(self.scene))
        steps = [step for step in log.steps_in_force(self.scene, number, last) if step.kind != StepKind.END]
        start = before_first_turn(steps) if number == 1 else []
        roster = [step for step in start if step.kind in ARRIVALS and step.number in self.told]
        return self._only([step for step in steps if step not in roster])

    def _only(self, steps: list[Step]) -> Contents:
        """A correction that is due goes first, or it would later seem to retract these steps."""
        contents = Contents(steps[-1].number, [step.number for step in steps])
        return replace(contents, retracts=self.to_retract) if self.is_new(contents) else contents

    def is_new(self, contents: Contents) -> bool:
        return not self.told.issuperset(contents.tells) or not set(contents.retracts).isdisjoint(
            self.to_retract
        )

    def key(self, contents: Contents) -> str:
        """A post that says what a withdrawn one said is another post."""
        return sha256(repr((contents.tells, contents.retracts, self._withdrawn)).encode()).hexdigest()

    def copy_of(self, contents: Contents) -> CopiedPost | None:
        same = (
            post for post in self.posts if (post.tells, post.retracts) == (contents.tells, contents.retracts)
        )
        return max(same, key=lambda post: (post.complete, post.pk), default=None)

    def before(self, contents: Contents) -> CopiedPost | None:
        """The post that was copied just before this one."""
        own = self.copy_of(contents)
        earlier = list(takewhile(lambda post: post != own, self.posts))
        return earlier[-1] if earlier and earlier[-1].key != CopiedPost.EARLIER else None

    def repeats_unfinished(self, contents: Contents) -> bool:
        """Whether it tells again what another post holds, of which some parts were never copied."""
        own, untold = self.copy_of(contents), set(contents.tells) - self.told
        return any(not untold.isdisjoint(post.tells) for post in self.posts if post != own)
