from tests.store.databases import either_url, file, postgres_url, sqlite_url  # noqa: F401
