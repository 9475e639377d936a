"""mpv's VapourSynth script: it plays the video at the display's rate. Run by Python, it prints the line for mpv.conf.

mpv may embed another Python than the one that this file was installed for, so it needs nothing but the plugin.
"""

from pathlib import Path
from typing import Any

SCRIPT = Path(__file__).absolute()
USUAL_DISPLAY_FPS = 60.0
# mpv evens out a smaller difference by itself, and copies of the source's frames are cheaper and sharper than new ones.
SAME_RATE_TOLERANCE = 0.01
# The rate that mpv states for an image, which keeps its `image-display-duration` only as a single frame.
IMAGE_FPS = 1.0
SWITCHES = {"yes": "1", "true": "1", "on": "1", "no": "0", "false": "0", "off": "0"}
RATE_ARGUMENTS = {"fps", "fps_num", "num", "factor_num"}


def find_plugin() -> Path:
    """In a wheel and under a prefix alike, the folder `vapoursynth` lies beside this script's."""
    folder = SCRIPT.parent.parent / "vapoursynth"
    for plugin in (folder / "plugins/motioninterp.so", folder / "motioninterp.so"):
        if plugin.exists():
            return plugin
    raise FileNotFoundError(f"motioninterp's VapourSynth plugin is not in {folder}; install it again")


def parse_user_data(text: str) -> dict[str, str]:
    arguments = {}
    for setting in filter(str.strip, text.split(":")):
        name, has_value, value = setting.partition("=")
        if not has_value:
            raise ValueError(f"user-data has '{setting}'; write it as [name=value:name=value]")
        arguments[name.strip()] = SWITCHES.get(value.strip().lower(), value.strip())
    return arguments


def choose_rates(container_fps: float, display_fps: float, given: dict[str, str]) -> dict[str, str]:
    """mpv's rates are inexact, or 0 if unknown. With three decimals, the library knows 23.976 for 24000/1001."""
    rates = {"input_fps": f"{container_fps:.3f}"} if container_fps >= 0.001 else {}
    if not RATE_ARGUMENTS & given.keys():
        fps = display_fps if display_fps > 0 else USUAL_DISPLAY_FPS
        rates["fps"] = f"{container_fps if abs(container_fps / fps - 1) < SAME_RATE_TOLERANCE else fps:.3f}"
    return rates


def play(from_mpv: dict[str, Any]) -> None:
    import vapoursynth as vs

    clip = from_mpv["video_in"]
    if from_mpv["container_fps"] == IMAGE_FPS:
        clip.set_output()
        return
    if not hasattr(vs.core, "motioninterp"):
        vs.core.std.LoadPlugin(str(find_plugin()))
    # mpv must have taken a frame before the next one reads on, or it frees side data that the first still points to.
    # The library has threads of its own.
    vs.core.num_threads = 1
    if clip.format.sample_type == vs.FLOAT:
        clip = clip.resize.Bicubic(format=vs.YUV444P16)
    elif clip.format.id == vs.YUV410P8:
        clip = clip.resize.Bicubic(format=vs.YUV420P8)
    given = parse_user_data(from_mpv.get("user_data", ""))
    rates = choose_rates(from_mpv["container_fps"], from_mpv["display_fps"], given)
    vs.core.motioninterp.InterpolateStream(clip, **(rates | given)).set_output()


if __name__ == "__main__":
    # mpv refuses to hand over sizes that the chroma does not divide. `crop` takes off the odd row or column.
    print(f'vf-add="crop,vapoursynth=[{SCRIPT}]"')
elif __name__ == "__vapoursynth__":
    play(globals())
