"""The group that lets staff work in the admin without being superusers."""

from django.apps import AppConfig
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

NAME = "Staff"


def group() -> Group:
    return Group.objects.get_or_create(name=NAME)[0]


def grant_permissions(app_config: AppConfig, apps: Apps | None = None, **kwargs: object) -> None:
    """After each migration, so that the group covers new models too."""
    if app_config.label not in settings.STAFF_APPS:
        return
    if apps and "group" not in apps.all_models["auth"]:  # `migrate` was told to stop short
        return
    create_permissions(app_config, verbosity=0)  # Django's own receiver may run after this one
    group().permissions.add(*Permission.objects.filter(content_type__app_label=app_config.label))
