"""When tools/dev installs packages. sudo and apt-get are stand-ins that install nothing."""

import os
import pty
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

DEV = Path(__file__).resolve().parents[2] / "tools/dev"


class Installing(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.log = self.folder / "log"
        self.log.touch()
        for name, body in {"sudo": 'exec "$@"', "apt-get": 'echo "$*" >>"${0%/*}/log"'}.items():
            (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
            (self.folder / name).chmod(0o755)

    def install(self, stdin):
        self.log.write_text("")
        environment = {**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}"}
        command = [DEV, "install-packages", "absent-command=absent-package"]
        return subprocess.run(command, stdin=stdin, env=environment, capture_output=True, text=True, check=False)

    def install_on_a_terminal(self, typed):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, typed)
        result = self.install(terminal)
        self.assertRegex(result.stderr, r"apt-get install .*absent-package'\? \[y/N\]")
        return result

    def test_without_a_terminal_it_does_not_ask(self):
        self.assertEqual(self.install(subprocess.DEVNULL).returncode, 0)
        self.assertRegex(self.log.read_text(), "install .*absent-package")

    def test_on_a_terminal_yes_installs(self):
        for typed in b"y\n", b"Yes \n":
            self.assertEqual(self.install_on_a_terminal(typed).returncode, 0)
            self.assertRegex(self.log.read_text(), "install .*absent-package")

    def test_any_other_answer_installs_nothing_and_names_the_packages(self):
        for typed in b"n\n", b"\n", b"\x04":
            result = self.install_on_a_terminal(typed)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, "please install .*absent-package")
            self.assertEqual(self.log.read_text(), "")
