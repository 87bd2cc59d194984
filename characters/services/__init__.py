"""Every write to a sheet. Each checks, under the sheet's lock, who may make it and the limits."""
