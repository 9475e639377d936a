import json
import tempfile
from pathlib import Path

import vapoursynth as vs

from support import Case, footage, frames_of, plugin, property_of, raw_options, run_program


class Adm(Case):
    def test_the_scores_are_the_programs(self):
        reference = footage()[:4]
        distorted = reference.std.BoxBlur()
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, "reference.raw"), Path(folder, "distorted.raw")]
            for file, clip in zip(files, (reference, distorted), strict=True):
                file.write_bytes(b"".join(frames_of(clip)))
            for arguments, options in [
                ({}, ""),
                ({"model": "v1"}, "--model v1"),
                ({"model": "v1", "csf_mode": 0, "noise_weight": 0}, "--model v1 --csf-mode 0 --noise-weight 0"),
                ({"view_distance": 1.5, "display_height": 2400}, "--view-dist 1.5 --display-height 2400"),
                ({"gain_limit": 1, "detail_weight": 0.25}, "--gain-limit 1 --detail-weight 0.25"),
                ({"adm3_floor": 0.999}, "--adm3-floor 0.999"),
            ]:
                with self.subTest(options):
                    report = json.loads(run_program("adm", *files, "--json", *raw_options(reference), *options.split()))
                    frames = plugin.ADM(reference, distorted, **arguments).frames()
                    for frame, expected in zip(frames, report["frames"], strict=True):
                        scores = [
                            frame.props["ADM2"],
                            frame.props["AIM"],
                            frame.props["ADM3"],
                            *frame.props["ADMScales"],
                        ]
                        names = ["adm2", "aim", "adm3", *(f"adm_scale{scale}" for scale in range(4))]
                        for score, name in zip(scores, names, strict=True):
                            self.assertAlmostEqual(score, expected["metrics"][f"integer_{name}"], delta=1e-6)

    def test_it_returns_the_distorted_clip_whatever_its_chroma(self):
        reference = footage()[:3]
        distorted = reference.std.ShufflePlanes(0, vs.GRAY)
        clip = plugin.ADM(reference, distorted)
        self.assert_same(frames_of(clip), frames_of(distorted))
        self.assertEqual(property_of(clip, "Number"), [0, 1, 2])
        self.assertEqual([round(score, 3) for score in property_of(clip, "ADM2")], [1] * 3)
