"""Admin forms that save only what their user changed, and keep what was typed if saving is refused."""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from rpgcombat.community.merging import keep_newer_rows, keep_newer_work


def _refusing(form: Any, refusal: ValidationError) -> Any:
    class Refusing(form):  # type: ignore[misc]
        def full_clean(self) -> None:
            super().full_clean()
            self.add_error(None, refusal)

    return Refusing


def _merging(form: Any, merge: Callable[[Any], object]) -> Any:
    class Merging(form):  # type: ignore[misc]
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)
            merge(self)

    return Merging


class MergingAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except ValidationError as refusal:  # raised while saving, and rolled back: show the form again
            request.refusal = refusal
            return super().changeform_view(request, *args, **kwargs)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        row = super().get_object(request, object_id, from_field)
        if row and request.method == "POST":
            # Django saves in a transaction: nothing can slip in between the merge and the write.
            row.refresh_from_db(from_queryset=self.model._base_manager.select_for_update(no_key=True))
        return row

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if refusal := getattr(request, "refusal", None):
            form = _refusing(form, refusal)
        return _merging(form, keep_newer_work) if change else form

    def get_formsets_with_inlines(self, request: HttpRequest, obj: Any = None) -> Iterator[Any]:
        for formset, inline in super().get_formsets_with_inlines(request, obj):
            yield _merging(formset, keep_newer_rows), inline
