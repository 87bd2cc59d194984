"""Why a write to a sheet was refused. Nothing was changed, and the message is in the user's language."""

from enum import StrEnum, auto

from django.core.exceptions import PermissionDenied, ValidationError


class Refusal(StrEnum):
    NOT_GM = auto()
    NOT_STAFF = auto()
    NOT_YOURS = auto()
    APPROVED = auto()
    STALE = auto()
    INVALID = auto()
    NAME_TAKEN = auto()
    SYSTEM_NOT_OFFERED = auto()
    NOT_IN_PLAY = auto()
    NOT_A_MONSTER = auto()
    RIVAL = auto()
    LIMIT = auto()
    USED = auto()
    GONE = auto()


class SheetDeniedError(PermissionDenied):
    """This member may not make this write. Left uncaught, it is a 403 page."""

    def __init__(self, code: Refusal, message: str) -> None:
        super().__init__(message)
        self.code = code


class SheetRefusedError(ValidationError):
    """The member may write, but not this. A form can show it as one of its errors."""

    def __init__(self, code: Refusal, message: str) -> None:
        super().__init__(message, code=code)
