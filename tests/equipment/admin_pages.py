"""The admin's addresses, and what its forms refuse."""

from django.urls import reverse


def url(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def errors(response):
    return response.context["adminform"].form.errors
