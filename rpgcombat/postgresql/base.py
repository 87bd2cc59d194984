import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def _configure_connection(self, connection: psycopg.Connection[object]) -> bool:
        """A writer gives up on a lock as on SQLite, and not never, unless the host has chosen a delay."""
        super()._configure_connection(connection)  # type: ignore[misc]
        connection.execute(
            "SELECT set_config('lock_timeout', '20s', false) WHERE current_setting('lock_timeout') = '0'"
        )
        return True

    def get_new_connection(self, conn_params: dict[str, object]) -> object:
        """Stands in for CONN_HEALTH_CHECKS, with which the pool waits 1, 2, 4… s between dead connections.

        A restart kills them all, so the first request after it would time out.
        """
        connection = super().get_new_connection(conn_params)
        if not self.pool:
            return connection
        try:
            self.pool.check_connection(connection)
        except psycopg.OperationalError:
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection
