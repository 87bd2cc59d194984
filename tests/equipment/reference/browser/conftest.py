from tests.browser.conftest import browser, faults, open_page, server

__all__ = ["browser", "faults", "open_page", "server"]
