"""A PostgreSQL server of the tests' own. It listens only on a socket in its temporary folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

from support.tools import require

PASSWORD = "s3cret/of@the fleet"


class Server:
    def __init__(self):
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._programs = Path(debians[-1] if debians else require("initdb")).parent
        # It refuses to run as root, and pytest's folders are closed to other users.
        self._user = "nobody" if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="pg-"))
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run(
            "initdb",
            "--no-sync",
            "--encoding=UTF8",
            "--locale=C",
            "-U",
            "fleet",
            "--auth=scram-sha-256",
            "--pwfile=password",
        )
        self._databases = 0
        self.start()

    def url(self, database, password=PASSWORD):
        return f"postgresql://fleet:{quote(password, safe='')}@/{database}?host={self.folder}&port=5432"

    def new_database(self):
        import psycopg2

        self._databases += 1
        connection = psycopg2.connect(self.url("postgres"))
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE port{self._databases}")
        connection.close()
        return self.url(f"port{self._databases}")

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", f"-k {self.folder} -p 5432 -c listen_addresses= -c fsync=off")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "fast")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, stdout=subprocess.DEVNULL, check=True)
