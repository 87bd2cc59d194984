"""Choosing among the rows of a table that may be long. See "Long lists" in docs/pages.md."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from django import forms
from django.db.models import Case, F, Model, Q, QuerySet, When
from django.forms.models import ModelChoiceIterator
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from .names import fold, tidy
from .numbers import is_id
from .sorting import Folded

WHOLE = 80
"""A list of up to so many rows is drawn whole."""
FEW = 20
"""Of a longer one, so many are drawn at a time."""
LONGEST_QUERY = 120
_MOST_WORDS = 12
_FIND = "find-"
ModelT = TypeVar("ModelT", bound=Model)


def words_in(query: str) -> list[str]:
    return tidy(query[:LONGEST_QUERY]).split()[:_MOST_WORDS]


def matching(rows: QuerySet[ModelT], query: str, columns: Sequence[str] = ("name",)) -> QuerySet[ModelT]:
    """Those that have each word of the query in one of the columns, whatever its case and accents."""
    folded = {f"folded_{rank}": column for rank, column in enumerate(columns)}
    texts = {alias: _folded(rows, column) for alias, column in folded.items()}
    for word in words_in(query):
        found = Q()
        for alias, column in folded.items():
            # PostgreSQL folds only Latin letters, so the word is also looked for as it was typed.
            found |= Q(**{f"{column}__icontains": word}) | Q(**{f"{alias}__contains": fold(word)})
        rows = rows.alias(**texts).filter(found)
    return rows


def _folded(rows: QuerySet[Any], column: str) -> F | Folded:
    """Some tables keep it ready, which spares a call for each row."""
    stored = f"folded_{column}"
    return F(stored) if any(one.name == stored for one in rows.model._meta.fields) else Folded(column)


class Shortlist(Generic[ModelT]):
    """What a page draws of a list: all of a short one; of a long one, the first few rows that match."""

    def __init__(
        self,
        rows: QuerySet[ModelT],
        query: str = "",
        columns: Sequence[str] = ("name",),
        *,
        whole: int = WHOLE,
    ) -> None:
        self._whole = whole
        self.offered, self.query, self._columns = rows, tidy(query[:LONGEST_QUERY]), columns
        self.found = self.find()

    def find(self) -> QuerySet[ModelT]:
        return matching(self.offered, self.query, self._columns)

    @cached_property
    def total(self) -> int:
        return self.found.count()

    @property
    def is_long(self) -> bool:
        """Only a long list is searched here. One that has shrunk since its page was drawn still is."""
        return bool(self.query) or self.total > self._whole

    @cached_property
    def rows(self) -> list[ModelT]:
        if not self.is_long:
            return list(self.found.all()) if self.total else []
        order: list[Any] = ["sorted_as", "pk"]
        if typed := fold(self.query):  # or "Rat" could be out of reach, behind "Aratoth" and "Grand rat"
            order.insert(0, Case(When(sorted_as__startswith=typed, then=0), default=1))
        found: QuerySet[Any] = self.found.alias(sorted_as=_folded(self.found, self._columns[0]))
        return list(found.order_by(*order)[:FEW])

    def note(self) -> str:
        """Says that there are more rows than those drawn."""
        counts = {"total": self.total, "shown": len(self.rows)}
        if not self.query:
            return _("{total} names: type to find one").format(**counts)
        if self.total > len(self.rows):
            return _("Found: {total}. The first {shown} are shown: type more letters.").format(**counts)
        return _("Found: #").replace("#", str(self.total))

    def search_box(self, among: str, name: str) -> SafeString:
        """`among` is the id of the list, and `name` that of its field."""
        context = {"among": among, "shortlist": self, "search_name": _FIND + name}
        return SafeString(render_to_string("site/search_box.html", context))


def query_for(form: forms.BaseForm, name: str) -> str:
    """What is searched for in that field: by `answer_search`, or in a form sent without JavaScript."""
    key = _FIND + form.add_prefix(name)
    return str(getattr(form, "searches", form.data).get(key, ""))


def is_answering(form: forms.BaseForm) -> bool:
    """Whether it is drawn for `answer_search`, and not for its page."""
    return hasattr(form, "searches")


def answer_search(request: HttpRequest, *page_forms: forms.BaseForm) -> HttpResponse | None:
    """The matches, if the request is a picker's search. Call it with the forms that a GET would draw."""
    if request.method != "GET" or not any(key.startswith(_FIND) for key in request.GET):
        return None
    response = HttpResponse(status=404)
    for form in page_forms:
        form.searches = request.GET  # type: ignore[attr-defined]
        for name in (one for one in form.fields if _FIND + form.add_prefix(one) in request.GET):
            response = HttpResponse(form[name].as_widget())
    add_never_cache_headers(response)
    return response


class _Searched(forms.Widget):
    """Has a search box if its list is long."""

    always_searched = False
    choices: Any

    @property
    def long_list(self) -> Shortlist[Any] | None:
        field = getattr(self.choices, "field", None)
        return field.shortlist if isinstance(field, _Picking) and field.shortlist.is_long else None

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = ""
        if shortlist := self.long_list:
            box = shortlist.search_box(attrs["id"], name)
        elif self.always_searched:
            box = render_to_string("site/search_box.html", {"among": attrs["id"]})
        return SafeString(box + super().render(name, value, attrs, renderer))


class Menu(_Searched, forms.Select):
    pass


class Boxes(_Searched, forms.CheckboxSelectMultiple):
    @property
    def template_name(self) -> str:  # type: ignore[override]
        return "site/found_boxes.html" if self.long_list else forms.CheckboxSelectMultiple.template_name

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        if self.long_list:
            option["hint"] = self.choices.field.hint_from_instance(value.instance)
        return option


class SearchedSelect(Menu):
    """Has a search box however short its list."""

    always_searched = True


class SearchedCheckboxes(Boxes):
    """Has a search box however short its list."""

    always_searched = True


class _Drawn(ModelChoiceIterator):  # type: ignore[type-arg]
    field: Any

    def __iter__(self) -> Iterator[Any]:
        if self.field.empty_label is not None:
            yield "", self.field.empty_label
        rows, is_long = self.field.drawn_rows(), self.field.shortlist.is_long
        for heading, group in [("", rows)] if is_long else self.field.under_headings(rows):
            choices = [self.choice(row) for row in group]
            yield from [(heading, choices)] if heading else choices


class _Picking(forms.ModelChoiceField):  # type: ignore[type-arg]
    iterator = _Drawn
    queryset: QuerySet[Any]

    def __init__(
        self,
        queryset: QuerySet[Any],
        *,
        search_in: Sequence[str] = ("name",),
        whole: int = WHOLE,
        **options: Any,
    ) -> None:
        """`search_in` names the columns that are searched. A long list is sorted by the first."""
        self.search_in, self.whole = search_in, whole
        self._bound: forms.BoundField | None = None
        self._shortlist: Shortlist[Any] | None = None
        super().__init__(queryset, **options)

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        self._bound = super().get_bound_field(form, field_name)
        return self._bound

    @property
    def query(self) -> str:
        return query_for(self._bound.form, self._bound.name).strip() if self._bound else ""

    @property
    def shortlist(self) -> Shortlist[Any]:
        if not self._shortlist or self._shortlist.offered is not self.queryset:
            self._shortlist = Shortlist(self.queryset, self.query, self.search_in, whole=self.whole)
        return self._shortlist

    def share_list_of(self, other: "_Picking") -> None:
        """Of a field that offers the same rows: the two then fetch them once."""
        self._queryset = other.queryset
        self._shortlist = None if self.query or other.query else other.shortlist

    def drawn_rows(self) -> list[Any]:
        """Of a long list, what is chosen or stored comes first. An answer has only its matches."""
        rows, bound = self.shortlist.rows, self._bound
        if not bound or not self.shortlist.is_long or is_answering(bound.form):
            return rows
        column = self.to_field_name or "pk"
        keys = [key for value in (bound.value(), bound.initial) for key in self.possible_keys(value)]
        if not keys:
            return rows
        kept = self.queryset.filter(**{f"{column}__in": keys}).order_by(Folded(self.search_in[0]))
        return list(dict.fromkeys([*kept, *rows]))

    def possible_keys(self, value: Any) -> list[str]:
        """Without those that no row can have, which a database may refuse to compare."""
        value = self.prepare_value(value)
        texts = [str(one) for one in (value if isinstance(value, list) else [value]) if one is not None]
        if self.to_field_name:
            return [text for text in texts if text and text.isprintable()]
        return [text for text in texts if is_id(text)]

    def under_headings(self, rows: list[Any]) -> Iterable[tuple[str, Iterable[Any]]]:
        """How a short list is laid out."""
        return [("", rows)]

    def hint_from_instance(self, row: Any) -> str:
        """Small print beside a box of a long list."""
        return ""

    def clean(self, value: Any) -> Any:
        if self.query:
            message = _("Nothing was saved yet. Choose in this list, which now has what matches “{query}”.")
            raise forms.ValidationError(message.format(query=self.shortlist.query), "searched")
        return super().clean(value)


class Picker(_Picking):
    """A `ModelChoiceField` whose cost does not grow with its table. Its view calls `answer_search`."""

    widget: Any = Menu


class MultiPicker(_Picking, forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    """The same, with boxes to tick."""

    widget = Boxes

    def _check_values(self, value: Any) -> QuerySet[Any]:
        if impossible := [one for one in value if not self.possible_keys([one])]:
            message, shown = self.error_messages["invalid_choice"], tidy(str(impossible[0]))
            raise forms.ValidationError(message, "invalid_choice", {"value": shown})
        return super()._check_values(value)  # type: ignore[misc, no-any-return]
