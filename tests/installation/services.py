"""A private PostgreSQL database and Redis database, on the servers that the environment names."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import redis

DATABASE_URL = os.environ.get("DATABASE_URL", "")
REDIS_URL = os.environ.get("REDIS_URL", "")


@contextmanager
def private_database(template="template1"):
    name = f"installation_{uuid.uuid4().hex}"
    with psycopg.connect(DATABASE_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(DATABASE_URL)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def private_broker():
    """An empty Redis database. Test processes note their claims in the one that they share."""
    with redis.Redis.from_url(REDIS_URL) as shared:
        for number in range(1, 16):
            url = urlsplit(REDIS_URL)._replace(path=f"/{number}").geturl()
            claim = f"lexiscope-tests:{number}"
            with redis.Redis.from_url(url) as own:
                if own.dbsize() or not shared.set(claim, 1, nx=True, ex=3600):
                    continue
                try:
                    yield url
                finally:
                    own.flushdb()
                    shared.delete(claim)
                return
    raise RuntimeError("Redis has no empty database left.")
