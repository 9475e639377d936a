"""Several inputs with --output-dir."""

from pathlib import Path

from support import BLEND, ProgramTest, decode_y4m, doubled, noise_clip

OPTIONS = ("--factor", "2", *BLEND)
CLIPS = {"a.y4m": noise_clip(3), "in/b c.y4m": noise_clip(2, 6, 4, "444"), "d.y4m": noise_clip(4, 8, 8, "mono")}


def names_in(folder: str) -> list[str]:
    return sorted(path.name for path in Path(folder).iterdir())


class Folder(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        Path("in").mkdir()
        for name, clip in CLIPS.items():
            Path(name).write_bytes(clip.encode())

    def assert_converted(self, folder: str, *names: str) -> None:
        self.assertEqual(names_in(folder), sorted(Path(name).name for name in names))
        for name in names:
            self.assertEqual(decode_y4m(Path(folder, Path(name).name).read_bytes()).frames, doubled(CLIPS[name].frames))

    def test_outputs_get_the_names_of_their_inputs(self) -> None:
        self.interpolate(*CLIPS, "--output-dir", "new/deep/", *OPTIONS)
        self.assert_converted("new/deep", *CLIPS)
        self.interpolate("a.y4m", "d.y4m", "--output-dir", "raw", "--output-format", "yuv", *OPTIONS)
        self.assertEqual(names_in("raw"), ["a.yuv", "d.yuv"])

    def test_failures_stop_nothing_and_a_second_run_does_the_rest(self) -> None:
        Path("d.y4m").write_bytes(CLIPS["d.y4m"].encode()[:-5])
        messages = self.interpolate("missing.y4m", "d.y4m", "a.y4m", "in/b c.y4m", "--output-dir", "out", "-q",
                                    *OPTIONS, status=1).messages
        self.assertIn("missing.y4m was not converted", messages)
        self.assertIn("d.y4m was not converted", messages)
        self.assert_converted("out", "a.y4m", "in/b c.y4m")

        Path("d.y4m").write_bytes(CLIPS["d.y4m"].encode())
        made = Path("out/a.y4m").stat().st_ino
        self.assertIn("1 converted, 2 skipped", self.interpolate(*CLIPS, "--output-dir", "out", *OPTIONS).messages)
        self.assertEqual(Path("out/a.y4m").stat().st_ino, made)
        self.assert_converted("out", *CLIPS)
        self.assertIn("3 converted", self.interpolate(*CLIPS, "--output-dir", "out", "-y", *OPTIONS).messages)

    def test_no_input_is_replaced_or_taken_for_finished(self) -> None:
        for overwrite in ((), ("-y",)):
            messages = self.interpolate("a.y4m", "--output-dir", ".", *overwrite, *OPTIONS, status=1).messages
            self.assertIn("is the input", messages)
        Path("in/a.y4m").symlink_to("../d.y4m")
        self.interpolate("a.y4m", "d.y4m", "--output-dir", "in", "-y", *OPTIONS, status=1)
        for name, clip in CLIPS.items():
            self.assertEqual(Path(name).read_bytes(), clip.encode())

    def test_what_cannot_work_is_refused_before_any_work(self) -> None:
        Path("in/a.y4m").write_bytes(CLIPS["a.y4m"].encode())
        for arguments, status, words in [
            ("d.y4m a.y4m in/a.y4m --output-dir out", 2, "both become out/a.y4m"), ("- --output-dir out", 2, "no name"),
            ("--output-dir out", 2, "IN is missing"), ("a.y4m --output-dir out --cuts x", 2, "one input"),
            ("a.y4m --output-dir d.y4m", 1, "no folder"), ("a.y4m d.y4m out", 2, "--output-dir"),
        ]:
            with self.subTest(arguments):
                self.assertIn(words, self.interpolate(*arguments.split(), *OPTIONS, status=status).messages)
        self.assert_files("a.y4m", "d.y4m", "in")
