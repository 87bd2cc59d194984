"""Every write to a combat. Each function is one transaction, which `locking.lock` opens."""
