"""Jobs among threads, forks and interruptions. A CPU job shows by its threads."""

import itertools
import os
import signal
import subprocess
import sys
import threading
import time
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import motioninterp
from scenes import assert_same, pan

CLIP = pan()
TWO_THREADS = {"backend": "cpu", "threads": 2}


def thread_ids():
    return {task.name for task in Path("/proc/self/task").iterdir()}


def endless():
    return motioninterp.interpolate(itertools.cycle(CLIP), 24, 60, **TWO_THREADS)


class Lifetime(unittest.TestCase):
    def setUp(self):
        motioninterp.clear_cache()
        self.before = thread_ids()

    def assert_jobs(self, count):
        """A thread that has been joined is listed a moment longer."""
        for _ in range(1000):
            if len(workers := thread_ids() - self.before) == count:
                break
            time.sleep(0.01)
        self.assertEqual(len(workers), count)
        return workers

    def test_an_iterator_frees_its_job_however_it_ends(self):
        frames = endless()
        self.assert_jobs(0)
        next(frames)
        self.assert_jobs(1)
        del frames
        self.assert_jobs(0)
        frames = motioninterp.denoise(CLIP, **TWO_THREADS)
        self.assertEqual(len(list(frames)), len(CLIP))
        self.assert_jobs(0)

    def test_ctrl_c(self):
        frames = endless()
        next(frames)
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            for _ in frames:
                pass
        del frames
        self.assert_jobs(0)

    def test_a_loop_reuses_its_job(self):
        motioninterp.between(*CLIP[:2], **TWO_THREADS)
        workers = self.assert_jobs(1)
        for a, b in itertools.pairwise(CLIP):
            motioninterp.between(a, b, **TWO_THREADS)
        self.assertEqual(self.assert_jobs(1), workers)

    def test_few_jobs_are_kept(self):
        for height in range(10, 20):
            motioninterp.between(*CLIP[:2, :height], **TWO_THREADS)
        self.assert_jobs(4)
        motioninterp.clear_cache()
        self.assert_jobs(0)

    def test_calls_from_many_threads(self):
        pairs = list(itertools.permutations(CLIP, 2))
        expected = [motioninterp.between(*pair) for pair in pairs]
        with ThreadPoolExecutor(6) as pool:
            assert_same(list(pool.map(lambda pair: motioninterp.between(*pair), pairs)), expected)

    def test_the_gil_is_released(self):
        """With this interval, another thread runs only if this one lets go of the GIL by itself."""
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        allowed, ran = threading.Event(), threading.Event()
        other = threading.Thread(target=lambda: allowed.wait() and ran.set())
        motioninterp.adm(*CLIP[:2])
        other.start()
        allowed.set()
        self.assertTrue(any(motioninterp.adm(*CLIP[:2]) and ran.is_set() for _ in range(5000)))
        other.join()

    def test_fork(self):
        expected, frames = motioninterp.between(*CLIP[:2], **TWO_THREADS), endless()
        next(frames)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            child = os.fork()
        if child == 0:
            status = 1
            try:
                signal.alarm(60)
                assert_same(motioninterp.between(*CLIP[:2], **TWO_THREADS), expected)
                with self.assertRaisesRegex(motioninterp.Error, "before the process forked"):
                    next(frames)
                status = 0
            finally:
                os._exit(status)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual(next(frames).shape, expected.shape)

    def test_exit_with_jobs_alive_and_at_work(self):
        script = (
            "import collections, threading, test_lifetime as t; busy, idle = t.endless(), t.endless(); "
            "next(busy), next(idle); threading.Thread(target=collections.deque, args=(busy, 0), daemon=True).start()"
        )
        result = subprocess.run(
            [sys.executable, "-B", "-c", script],
            cwd=Path(__file__).parent,
            capture_output=True,
            timeout=60,
            check=False,
        )
        self.assertEqual((result.returncode, result.stderr), (0, b""))
