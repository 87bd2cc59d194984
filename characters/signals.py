from django.dispatch import Signal

# Sent in the transaction that changes a sheet's owner, with its `author=` and the `character=` as it was.
# A receiver may raise `SheetRefusedError`.
owner_replaced = Signal()
