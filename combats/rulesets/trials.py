"""The trial beside the forms: two fighters and one action, under the last draft that had no mistake."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from msgspec.structs import replace

from characters.custom.models import CustomSheet
from characters.custom.profiles import profile_in
from characters.models import Character
from equipment.custom.mistakes import explained
from equipment.rulesets import Ruleset
from rpgcombat.community.numbers import is_id
from rpgcombat.rules.custom import documents, example_runs, sheets
from rpgcombat.rules.custom.definitions import NO_DEFENCE, Move, Row
from rpgcombat.rules.custom.documents import Document
from rpgcombat.rules.custom.example_runs import Played
from rpgcombat.rules.custom.forecasts import Aim
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.profile import Profile
from rpgcombat.rules.custom.state import Fighter, Use
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.formulas.values import LIMIT, fold
from rpgcombat.rules.rollers import QuickRoller

from . import catalogue

MOST_OPTIONS = 200
OLDEST_SHEETS, NEWEST_SHEETS = 10, 50
KNOWN_BY_DEFAULT = 5
NOBODY = "0"


@dataclass(frozen=True)
class Pick:
    """A list to pick from. What was asked for may be gone, so there is always a fallback."""

    options: dict[str, str]
    key: str

    @classmethod
    def among(cls, options: dict[str, str], *wanted: str | None) -> "Pick":
        return cls(options, next((one for one in (*wanted, *options) if one in options), ""))

    @property
    def name(self) -> str:
        return self.options.get(self.key, "")

    @property
    def listed(self) -> list[tuple[str, str]]:
        return list(self.options.items())


def _whole(text: str | None, default: int) -> int:
    try:
        return max(min(int(text or ""), LIMIT), -LIMIT)
    except ValueError:
        return default


def _sheets(ruleset: Ruleset, picked: list[str]) -> list[tuple[int, str, bool]]:
    """Those that are picked and, of characters and of monsters, the oldest and the newest."""
    sheets = Character.objects.filter(ruleset=ruleset, retired=False)
    kept = Q(pk__in=[one for one in picked if is_id(one)])
    for is_monster in (False, True):
        for order, count in (("pk", OLDEST_SHEETS), ("-pk", NEWEST_SHEETS)):
            kept |= Q(pk__in=sheets.filter(is_monster=is_monster).order_by(order).values("pk")[:count])
    return list(sheets.filter(kept).order_by("is_monster", "pk").values_list("pk", "name", "is_monster"))


class Trial:
    """`asked` is the panel's form. Actions and defences go by id there, so a pick outlasts renaming."""

    def __init__(self, ruleset: Ruleset, asked: Mapping[str, str]) -> None:
        self.ruleset, self.asked, self.ids = ruleset, asked, catalogue.sound_ids(ruleset)
        self.rules, self.seed = self.ids.rules, _whole(asked.get("seed"), 0)
        found = _sheets(ruleset, [asked.get("actor", ""), asked.get("target", "")])
        names = {
            str(pk): name for pk, name, _is_monster in sorted(found, key=lambda one: (one[2], fold(one[1])))
        }
        foes = [str(pk) for pk, _name, is_monster in found if is_monster] + [*names][1:]
        self.actor = Pick.among(
            names | {NOBODY: _("A new fighter")}, asked.get("actor"), *(str(one[0]) for one in found[:1])
        )
        self.target = Pick.among(names | {NOBODY: _("A new opponent")}, asked.get("target"), *foes, NOBODY)

    # What is picked

    @cached_property
    def action(self) -> Pick:
        """On a defence's page, it starts with one that the defence answers."""
        actions, defence = self.rules.actions, self.ids.key_of("defences", self.asked.get("defence", ""))
        answered = [
            key for key, one in actions.items() if any(defence in way.defences for way in one.outcomes)
        ]
        options = {self.ids.id_of("actions", key): one.label for key, one in actions.items()}
        return Pick.among(
            options, self.asked.get("action"), *(self.ids.id_of("actions", key) for key in answered)
        )

    @cached_property
    def move(self) -> Move | None:
        return self.rules.actions.get(self.ids.key_of("actions", self.action.key))

    @cached_property
    def defences(self) -> list[Move]:
        move = self.move
        keys = (
            (key for one in move.outcomes for key in one.defences) if move and move.target != "self" else ()
        )
        return [self.rules.defences[key] for key in dict.fromkeys(keys)]

    @cached_property
    def defence(self) -> Pick:
        options = {self.ids.id_of("defences", one.key): one.label for one in self.defences}
        return Pick.among({"": _("No defence"), **options}, self.asked.get("defence"))

    @cached_property
    def _waiting(self) -> catalogue.NamedRows:
        text = self.ruleset.sound_draft
        return catalogue.waiting(documents.read(text)) if "catalogue" in text else {}

    def _rows(self, move: Move, most: int) -> dict[str, Document]:
        """By name, from the catalogue and from a file that waits."""
        stored = self.ruleset.rows.filter(of=self.ids.list_id(move.key), retired=False).order_by("pk")[:most]
        rows = {row.name: row.fields_in(self.ids) for row in stored if fold(row.name) not in self._waiting}
        rows |= {name: cells for of, name, cells in self._waiting.values() if of == move.key}
        return dict([*rows.items()][:most])

    @cached_property
    def entry(self) -> Pick | None:
        if not self.move or not self.move.entries:
            return None
        own = []
        with suppress(ValidationError):
            own = [row.name for row in self.profiles[0].entries(self.move).values()]
        names = sorted({*own, *self._rows(self.move, MOST_OPTIONS)}, key=fold)
        return Pick.among(
            {one: one for one in names} | {"": _("The default columns")}, self.asked.get("entry"), *own
        )

    @cached_property
    def number(self) -> int:
        asked = self.move.input if self.move else None
        if not asked:
            return 0
        number = max(_whole(self.asked.get("number"), asked.minimum), asked.minimum)
        return number if asked.maximum is None else min(number, asked.maximum)

    # What is played. All of these raise ValidationError if a sheet or a row does not fit the draft.

    def _checked(self, move: Move, rows: dict[str, Document]) -> list[Row]:
        try:
            return self.rules.checked_rows((move.key, name, cells) for name, cells in rows.items())
        except RulesetError as error:
            raise ValidationError(
                [explained(self.rules.definitions, one) for one in error.mistakes]
            ) from None

    @cached_property
    def profiles(self) -> list[Profile]:
        """Rested. A new fighter has the defaults, and knows the first few rows of each list."""
        return [SYSTEM.restored(self._profile(one)) for one in (self.actor, self.target)]

    def _profile(self, pick: Pick) -> Profile:
        picked = CustomSheet.objects.filter(character=int(pick.key))
        if found := catalogue.with_waiting_rows(picked, self.ids, self._waiting):
            try:
                return profile_in(self.ids, found[0])
            except ValidationError as error:
                message = _("The sheet of {name} does not fit the draft.").format(name=pick.name)
                raise ValidationError([message, *error.messages]) from None
        lists = (one for one in self.rules.actions.values() if one.entries == "known")
        known = {
            row.name: row for one in lists for row in self._checked(one, self._rows(one, KNOWN_BY_DEFAULT))
        }
        return sheets.profile_of(self.rules, sheets.Sheet(spells=known), forgiving=True)

    @property
    def names(self) -> tuple[str, str]:
        is_twin = self.actor.name == self.target.name
        return self.actor.name, f"{self.target.name} 2" if is_twin else self.target.name

    def _row(self, move: Move) -> Row | None:
        if not self.entry:
            return None
        name = self.entry.key
        if name in (rows := self._rows(move, MOST_OPTIONS)):
            return self._checked(move, {name: rows[name]})[0]
        own = (row for row in self.profiles[0].entries(move).values() if row.name == name)
        return next(own, replace(move.empty, name=move.label))

    @property
    def wounds_the_target(self) -> bool:
        """Or a healing would show nothing."""
        move = self.move
        gains = (step for one in move.outcomes for step in one.then if step.kind == "gain") if move else ()
        is_friendly = move is not None and move.target in ("self", "ally", "allies")
        return is_friendly and any(step.key == self.rules.health for step in gains)

    @cached_property
    def aim(self) -> Aim:
        move, health = self.move, self.rules.health
        assert move
        fighters: list[Fighter] = [
            sheets.fighter_of(profile, rank, name, str(rank))
            for rank, (profile, name) in enumerate(zip(self.profiles, self.names, strict=True), 1)
        ]
        target = fighters[move.target != "self"]
        if move.target == "fallen":
            target.move_gauge(health, -target.hp)
            target.out = True
        elif self.wounds_the_target:
            target.move_gauge(health, -(target.hp // 2))
        answer = self.ids.key_of("defences", self.defence.key) or NO_DEFENCE
        use = Use(action=move.key, entry=self._row(move), input=self.number, answer=answer)
        return Aim(self.rules, 1, fighters[0], target, use)

    @cached_property
    def sample(self) -> Played:
        """Also raises FormulaError, if the action's price cannot be worked out."""
        return example_runs.play(self.aim, QuickRoller(self.seed))
