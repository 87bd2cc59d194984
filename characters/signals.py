from django.dispatch import Signal

# Sent in the transaction that changes sheets' owners, with its `author=` and the `characters=` as they were.
# A receiver may raise `SheetRefusedError`.
owner_replaced = Signal()

# Asks, before any write, which sheets an `author=` may not give to another owner.
# A receiver answers with the reasons, by sheet.
fixed_owners = Signal()
