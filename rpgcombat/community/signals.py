from django.dispatch import Signal

# Sent with `member=`, in the transaction that creates the first account, if it asked for sample combats.
samples_wanted = Signal()

# Sent with `member=`, in the transaction that closes their account.
account_closed = Signal()
