"""Scenes for the deinterlacer: five frames in succession, often slow and often sharper than a field can hold."""

import numpy as np
from numpy.typing import NDArray

from layers import FRAMES, Dice
from scenes import staged
from stage import Stage

SIDE = 160


def field_scene(seed: int, number: int, textures: int) -> NDArray[np.void]:
    dice = Dice(seed, number)
    pace = dice.spread(0.1, 1.1)
    times = [0.5 + pace * (frame - FRAMES // 2) for frame in range(FRAMES)]
    stage = Stage(dice, complex(SIDE, SIDE), dice.spread(0.5, 1.2), times, textures, pace)
    stage.softness = dice.spread(0.5, 2.5)
    stage.texture_scale = dice.spread(0.6, 3)
    record = staged(stage, dice.spread(0.08, 0.5), 0.15)
    record["aperture"] = dice.uniform(0.7, 1.9)
    return record
