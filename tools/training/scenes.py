"""Scenes to train on: figures and things before scenery, under moving light and behind overlays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from figures import Figure
from lab import T_ONE
from layers import MAX_LAYERS, SCENE, Dice, Look, Pattern, Pose, layer, ripples
from stage import Stage

Layers = list[NDArray[np.void]]


@dataclass(frozen=True)
class Format:
    width: int
    height: int
    zoom: float
    options: str
    share: float  # of the scenes


# One for each level on which strays are searched, and the options that change the leads most.
FORMATS = (
    Format(576, 384, 1, "", 0.53),
    Format(576, 384, 1, "mb_size=16", 0.03),
    Format(576, 384, 1, "mb_size=4:me=epzs", 0.01),
    Format(576, 384, 1, "vsbmc=1", 0.02),
    Format(768, 768, 1.7, "", 0.37),
    Format(1536, 1536, 3, "", 0.04),
)


@dataclass(frozen=True)
class Scene:
    format: Format
    record: NDArray[np.void]
    t: int
    outer: tuple[bool, bool]
    is_hopeless: bool


def upright(dice: Dice) -> float:
    return dice.uniform(0, 7) if dice.chance(0.5) else dice.normal(0.05)


def holes(stage: Stage) -> Look:
    dice = stage.dice
    pattern = dice.generator.choice([Pattern.LEAVES, Pattern.BRANCHES, Pattern.LATTICE], p=[0.45, 0.3, 0.25])
    period = dice.spread(9, 70) if pattern == Pattern.LATTICE else dice.spread(5, 14)
    return {"pattern": pattern, "period": period * stage.zoom, "stroke": dice.spread(0.5, 3) * stage.zoom}


def backdrop(stage: Stage) -> Layers:
    dice = stage.dice
    drift = abs(stage.pan[2, 0] - stage.pan[1, 0])
    look = stage.look(distinctness=0.1)
    if dice.chance(0.6):
        look["waves"] = ripples(dice, dice.spread(60, 400) * stage.zoom, (drift + 1) * dice.spread(0.003, 0.1))
    squeeze = dice.vector(drift * dice.spread(1e-5, 4e-4) / stage.zoom) * stage.times
    return [
        layer(
            stage.filmed(Pose(stage.path(stage.size / 2, 0), stage.turning(upright(dice), 0), squeeze)),
            (1e5, 1e5),
            look,
        )
    ]


def scenery(stage: Stage) -> Layers:
    """It stands still, and is nearer than the backdrop: walls, poles, bushes, fences."""
    dice = stage.dice
    look = stage.look(dice.spread(1, 3), 0.8) | {"rounding": dice.uniform(0, 1), "shading": dice.normal(0.1)}
    size = dice.spread(30, 300) * stage.zoom, dice.spread(30, 300) * stage.zoom
    if dice.chance(0.25):
        size = dice.spread(1, 20) * stage.zoom, 400 * stage.zoom
    elif dice.chance(0.4):
        look |= holes(stage)
    look["roughness"] = min(size) * dice.spread(0.03, 0.2) * dice.chance(0.5)
    if dice.chance(0.3):
        look["waves"] = ripples(dice, 60 * stage.zoom, dice.spread(0.05, 1.5))
    pose = Pose(stage.path(stage.anywhere(), 0), stage.turning(upright(dice), 0))
    return [layer(stage.filmed(pose, 1 + dice.spread(0.03, 0.8)), size, look)]


def thing(stage: Stage) -> Layers:
    """It moves, turns and bends as a whole."""
    dice = stage.dice
    extent, speed = dice.spread(8, 150) * stage.zoom, stage.speed * dice.spread(0.2, 1.2)
    size = extent * dice.spread(0.6, 1.6), extent * dice.spread(0.6, 1.6)
    look = stage.look(dice.spread(0.8, 4)) | {
        "rounding": dice.uniform(0.1, 1),
        "taper": dice.uniform(-0.3, 0.3),
        "shading": dice.normal(0.2),
        "roughness": min(extent, 40) * dice.spread(0.03, 0.25) * dice.chance(0.6),
        "opacity": dice.uniform(0.3, 0.8) if dice.chance(0.06) else 1,
    }
    if dice.chance(0.6):
        look["waves"] = ripples(dice, max(extent, 15), speed * dice.spread(0.02, 0.3))
    if dice.chance(0.12):
        look |= holes(stage)
    rate = min(speed / extent, 0.25) * dice.spread(0.03, 0.8)
    path = stage.path(stage.anywhere(), dice.vector(speed))
    pose = Pose(path, stage.turning(upright(dice), rate), dice.vector(0.25 * rate) * stage.times)
    return [layer(stage.filmed(pose, 1 if dice.chance(0.7) else dice.uniform(0, 1)), size, look)]


def ball(stage: Stage) -> Layers:
    dice = stage.dice
    radius = dice.spread(2, 11) * stage.zoom
    pose = Pose(stage.path(stage.anywhere(), dice.vector(dice.spread(5, 36) * stage.zoom)), stage.turning(0, 0.1))
    look = stage.look(dice.spread(2, 12), 1.6) | {"rounding": 1, "shading": dice.normal(0.1)}
    return [layer(stage.filmed(pose), (radius, radius), look)]


def figure(stage: Stage) -> Layers:
    return Figure(stage).layers()


def light(stage: Stage) -> Layers:
    """A shadow or a glow that passes over what lies behind it."""
    dice = stage.dice
    extent = dice.spread(15, 130) * stage.zoom
    look: Look = {
        "colour": (245 if dice.chance(0.35) else 8, 128, 128),
        "opacity": dice.uniform(0.08, 0.45),
        "rounding": 1,
        "softness": extent * dice.spread(0.1, 2),
    }
    pose = Pose(stage.path(stage.anywhere(), dice.vector(stage.speed)), stage.turning(dice.uniform(0, 7), 0.02))
    return [layer(stage.filmed(pose), (extent, extent * dice.spread(1, 4)), look)]


def overlay(stage: Stage) -> Layers:
    """Lettering that stands still or scrolls, whatever the camera does."""
    dice = stage.dice
    unit, tint = dice.spread(3.5, 14) * stage.zoom, dice.vector(45) * dice.chance(0.5)
    look: Look = {
        "colour": (
            dice.uniform(60, 240) if tint else 235,
            np.clip(128 + tint.real, 16, 240),
            np.clip(128 + tint.imag, 16, 240),
        ),
        "opacity": dice.uniform(0.3, 0.7) if dice.chance(0.25) else 1,
        "pattern": Pattern.LETTERS,
        "period": unit,
        "stroke": unit * dice.uniform(0.12, 0.25),
        "softness": 1,
    }
    scroll = dice.normal(5 * stage.zoom) * (1j if dice.chance(0.5) else 1) * dice.chance(0.35)
    pose = Pose(stage.anywhere() + scroll * stage.times + 0j, stage.turning(0, 0))
    return [layer(pose, (unit * dice.spread(2, 40), unit * dice.spread(3.5, 10)), look)]


# With how many of each a scene has on average, if it is of average density.
CAST: tuple[tuple[Callable[[Stage], Layers], float], ...] = (
    (scenery, 3),
    (thing, 3),
    (figure, 3),
    (ball, 2),
    (light, 0.5),
)


def staged(stage: Stage, density: float, lettering: float) -> NDArray[np.void]:
    """A record for the renderer. `lettering` is the chance of overlays."""
    dice = stage.dice
    cast = [make(stage) for make, mean in CAST for _ in range(dice.count(mean * density * dice.spread(0.4, 1.9)))]
    front = [overlay(stage) for _ in range(dice.count(2) * dice.chance(lettering))]
    ordered = front + [cast[i] for i in dice.generator.permutation(len(cast))]
    layers = [each for member in ordered for each in member][: MAX_LAYERS - 1] + backdrop(stage)
    record = np.zeros(1, SCENE)
    record["times"], record["shutter"], record["count"] = stage.frame_times, stage.shutter, len(layers)
    record["aperture"] = dice.uniform(0.6, 1.6)
    record["layers"][0, : len(layers)] = np.stack(layers)
    return record


def scene(seed: int, number: int, textures: int) -> Scene:
    dice = Dice(seed, number)
    chosen = FORMATS[dice.generator.choice(len(FORMATS), p=[each.share for each in FORMATS])]
    t = T_ONE // 2 if dice.chance(0.35) else int(dice.uniform(0.04, 0.96) * T_ONE)
    stage = Stage(dice, complex(chosen.width, chosen.height), chosen.zoom, [-1, 0, 1, 2, t / T_ONE], textures)
    record = staged(stage, 1, 0.12)
    return Scene(chosen, record, t, (dice.chance(0.82), dice.chance(0.8)), stage.is_hopeless)
