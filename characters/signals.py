from django.dispatch import Signal

# Sent with `character=`, in the transaction that takes a sheet from the member who played it.
owner_replaced = Signal()
