"""Lists of cuts, in and out."""

from pathlib import Path

from media import MediaTest, ffmpeg
from support import ProgramTest, Y4m, decode_y4m, halfway, noise_clip, panning_clip

BLENDING = ("--factor", "2", "--set", "mi_mode=blend")
SCENES = """Timecode List:,00:00:00.120,00:00:00.280
Scene Number,Start Frame,Start Timecode,Start Time (seconds),End Frame,End Timecode
1,1,00:00:00.000,0.000,3,00:00:00.120
2,4,00:00:00.120,0.120,7,00:00:00.280
3,8,00:00:00.280,0.280,10,00:00:00.400
"""


def cuts_in(frames: list[bytes]) -> list[int]:
    """Of a blend at twice the rate."""
    return [n for n in range(1, len(frames) // 2) if frames[2 * n - 1] != halfway(frames[2 * n - 2], frames[2 * n])]


class Lists(ProgramTest):
    def run_list(self, text: bytes, status: int = 0, count: int = 10) -> tuple[list[int], str]:
        """On noise, in which detection would find a cut at every frame."""
        Path("in.y4m").write_bytes(noise_clip(count, 2, 2).encode())
        Path("cuts.txt").write_bytes(text)
        result = self.interpolate("in.y4m", "-", *BLENDING, "--cuts", "cuts.txt", "-q", status=status)
        return cuts_in(decode_y4m(result.out).frames) if status == 0 else [], result.messages

    def test_lists_as_people_write_them(self) -> None:
        for text in [
            "3\n7\n", "3\r\n7", "3\r7\r", "\ufeff3\n7\n", "7\n3\n3\n", "0\n3\n7\n10\n", "3, 7", "0,3,7", "3;7", "3 7\n",
            "3,\n7,\n", '"3"\n"7"\n', "[3, 7]", "\n  3\t\n\n 007 \n\n", "# Start Frame\n3  # the café\n7\n",
            "Frame\n3\n7\n", "My cuts\n\nframe\n3.0\n7.0\n",
            "0.12\n0.28\n", "0.11\n0.295\n", "120ms\n0,28s\n", "00:00:00.120,00:00:00.280",
            "00:00:00,120\n0:00.28\n", "3\n0:00.28\n", "Seconds\n0,12\n0,28\n", "0 I -1\n3 I -1\n7 I -1\n",
            SCENES, SCENES.split("\n", 1)[1], SCENES.replace("\n", "\r\n") + ",,,,,\r\n",
            "sep=;\n" + SCENES.replace(",", ";").replace(".", ","), SCENES.replace(",", "\t"),
            SCENES.replace(",", ", "), '"' + SCENES.strip().replace(",", '","').replace("\n", '"\n"') + '"',
            SCENES.replace("\n1,1,", "\n1,0,").replace("\n2,4,", "\n2,3,").replace("\n3,8,", "\n3,7,"),
            SCENES.replace("\n2,4,", "\n2,4.0,"), "Start Frame\n1\n4\n8\n",
        ]:
            with self.subTest(text):
                self.assertEqual(self.run_list(text.encode()), ([3, 7], ""))

    def test_a_spreadsheet_may_group_thousands(self) -> None:
        self.assertEqual(self.run_list(b'Scene,Start Frame\n1,1\n2,"1,002"\n', count=1003), ([1001], ""))

    def test_an_empty_list_means_no_cuts(self) -> None:
        self.assertEqual(self.run_list(b""), ([], ""))

    def test_doubts_get_a_warning(self) -> None:
        for text, words in [(b"3\n0.28\n", "like 5s"), (b"3\n7\n70\n9s\n", "2 of the listed cuts lie beyond")]:
            cuts, messages = self.run_list(text)
            self.assertEqual(cuts, [3, 7])
            self.assertIn(words, messages)

    def test_what_is_no_list_is_refused_with_its_cause(self) -> None:
        for text, words in [
            (b"3\nseven\n", "line 2: 'seven'"), (b"3\r\n\r\n-7", "line 3: '-7'"), (b"3,7", "two frames"),
            (b"1,200\n", "two frames"), (b"0 2\n3 6\n7 9\n", "table of 2 columns"), (b"00:00:01:12", "1:02:03.5"),
            (b"9" * 30, "too high"), ("3\n7\n".encode("utf-16"), "UTF-16"), (b"3\n" * (5 << 20), "8 MiB"),
            (SCENES.encode() + b"Total,many\n", "line 6: 'many'"), (b"3\n\x1b[2J7", "\\x1b"),
            (b"frame\nNaN\n7\n", "line 2: 'NaN'"), (b"frame\n3.5\n", "heading"), ("\uff13\n7".encode(), "line 1"),
        ]:
            with self.subTest(text[:40]):
                self.assertIn(words, self.run_list(text, status=1)[1])

    def test_found_cuts_read_back(self) -> None:
        other = Y4m([], [bytes(255 - value for value in reversed(frame)) for frame in panning_clip([0, 2, 4]).frames])
        clip = panning_clip([0, 2, 4, 6, 0, 0, 0, 9, 11])
        clip.frames[4:7] = [bytes(value * 7 % 256 for value in frame) for frame in other.frames]
        detected = self.convert(clip.encode(), "--factor", "2", "--write-cuts", "found.txt")
        self.assertEqual(Path("found.txt").read_text().splitlines()[1:], ["4  # 0:00:00.160", "7  # 0:00:00.280"])
        self.assertEqual(self.convert(clip.encode(), "--factor", "2", "--cuts", "found.txt"), detected)
        self.assertIn("-y", self.interpolate("in.y4m", "out.y4m", "--write-cuts", "found.txt", status=1).messages)
        self.assertIn("is the input", self.interpolate("in.y4m", "out.y4m", "-y", "--cuts", "found.txt", "--write-cuts",
                                                       "found.txt", status=1).messages)
        self.assert_files("in.y4m", "found.txt")


class AfterSeeking(MediaTest):
    def test_numbers_count_the_frames_of_uneven_video(self) -> None:
        ffmpeg("-f lavfi -i testsrc2=64x48:25:d=8 -f lavfi -i sine=d=8 -vf select=gte(n\\,60)+not(mod(n\\,3)) "
               "-fps_mode passthrough -g 12 -bf 3 -x264-params open-gop=1 in.mp4")
        Path("cuts.txt").write_text("125\n")
        whole = self.frames_from("in.mp4", "--fps", "50", "--set", "mi_mode=blend", "--cuts", "cuts.txt")
        self.assertEqual(whole[2 * 165 - 1], whole[2 * 164])
        for output in ("part.y4m", "part.mkv"):
            result = self.interpolate("in.mp4", output, "--fps", "50", "--set", "mi_mode=blend", "--cuts", "cuts.txt",
                                      "--start", "6.4", "--end", "6.8", "--write-cuts", "-")
            self.assertEqual(result.out.decode().splitlines()[1:], ["125  # 0:00:06.600"])
            self.assertLess(int(result.messages.splitlines()[-1].split()[0]), 40)
        self.assertEqual(decode_y4m(Path("part.y4m").read_bytes()).frames, whole[320:340])
