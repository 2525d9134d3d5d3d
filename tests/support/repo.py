"""A scratch git repository for tests."""

import json
import os
import subprocess
import sysconfig

FOLDERS = {"memory": "memories", "rule": "rules"}
PROTECT = {"enforcement": "strict", "checks": [{"protect": ["create", "modify", "delete"]}]}


class Repo:
    def __init__(self, root):
        self.root = root
        self.env = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath]), "LANG": "C.UTF-8"}

    @classmethod
    def make(cls, root):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q")
        return repo

    def call(self, *argv, stdin="", cwd=""):
        """Run a program with the installed pathrule on PATH."""
        return subprocess.run(
            argv,
            input=stdin,
            cwd=self.root / cwd,
            env={**os.environ, **self.env},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )

    def run(self, *argv, **options):
        """Run a program that must succeed, and return what it printed."""
        done = self.call(*argv, **options)
        assert done.returncode == 0, f"{argv}: exit {done.returncode}: {done.stdout}{done.stderr}"
        return done.stdout

    def git(self, *arguments):
        return self.run("git", *arguments)

    def commit(self, message="state"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD").strip()

    def write(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def record(self, kind, name, body="Text.", **fields):
        """Write a record file as a person would, without pathrule. JSON values are valid YAML."""
        if kind == "skill":
            path, header = f".pathrule/skills/{name}/SKILL.md", {"name": name, **fields}
        else:
            path, header = f".pathrule/{FOLDERS[kind]}/{name}.md", {"type": kind, "title": name, **fields}
        lines = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in header.items())
        self.write({path: f"---\n{lines}---\n{body}\n"})
        return self.root / path
