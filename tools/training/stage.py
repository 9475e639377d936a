"""What all things in a scene share: the camera, the light, and how things look and move."""

import numpy as np

from layers import FRAMES, Dice, Look, Pose, Track


class Stage:
    """`zoom` scales sizes and speeds, since large pictures show the same world in more pixels. Paths are centred on
    the time 0.5, and `pace` is the time from one frame to the next."""

    def __init__(
        self, dice: Dice, size: complex, zoom: float, frame_times: list[float], textures: int, pace: float = 1
    ) -> None:
        self.dice, self.size, self.zoom, self.textures = dice, size, zoom, textures
        self.frame_times = np.array(frame_times)
        self.shutter = dice.uniform(0, 0.5) * dice.chance(0.8) * pace
        self.times = self.frame_times[:, None] - 0.5 + np.array([-0.5, 0.5]) * self.shutter
        self.speed = dice.spread(2.2, 20) * zoom
        self.jerkiness = dice.spread(0.02, 0.25)
        self.softness = dice.spread(0.8, 3) * zoom**0.5
        self.texture_scale = dice.spread(0.55, 1.7) / zoom**0.6
        self.contrast = dice.spread(0.5, 1.6)
        self.brightness = dice.uniform(60, 165)
        self.colourfulness = dice.spread(0.4, 2) * dice.chance(0.88)
        change = dice.normal(dice.spread(0.001, 0.01))
        self.lights = 1 + change * (self.frame_times - 0.5)

        pan = dice.vector(dice.spread(0.3, 12) * zoom) * dice.chance(0.78)
        self.is_hopeless = dice.chance(0.02)  # the pan is beyond any search
        if self.is_hopeless:
            pan = size.real * dice.uniform(0.5, 2) * complex(np.exp(1j * dice.uniform(0, 7)))
        shake = np.array([dice.vector() for _ in range(FRAMES)])[:, None] * dice.spread(0.01, 0.25) * (pan != 0)
        self.pan = pan * self.times + dice.vector(abs(pan) * dice.spread(0.01, 0.2)) * self.times**2 + shake
        self.roll = np.exp(dice.vector(dice.spread(1e-4, 0.012)) * (pan != 0) * self.times)

    def anywhere(self) -> complex:
        return complex(self.dice.uniform(0, self.size.real), self.dice.uniform(0, self.size.imag))

    def path(self, start: complex, velocity: complex) -> Track:
        change = abs(velocity) * self.jerkiness
        bend, twist = self.dice.vector(change), self.dice.vector(change / 5)
        return np.asarray(start + self.times * (velocity + self.times * (bend + self.times * twist)), np.complex128)

    def turning(self, angle: float, rate: float) -> Track:
        """A steady turn and change of size."""
        change = complex(self.dice.normal(0.35 * rate), self.dice.normal(rate))
        return np.asarray(np.exp(1j * angle + change * self.times), np.complex128)

    def filmed(self, pose: Pose, parallax: float = 1) -> Pose:
        middle = self.size / 2
        return Pose(
            (pose.place - middle) * self.roll + middle + parallax * self.pan, pose.turn * self.roll, pose.squeeze
        )

    def look(self, plainness: float = 1, distinctness: float = 1) -> Look:
        """`plainness` divides the texture's contrast, and `distinctness` scales the colour's distance from the rest."""
        dice = self.dice
        tint = dice.vector(11 * self.colourfulness * distinctness**2)
        contrast = self.contrast * dice.spread(0.6, 1.4) / plainness
        return {
            "texture": int(dice.uniform(0, self.textures)),
            "texture_scale": self.texture_scale * dice.spread(0.75, 1.3),
            "texture_shift": (dice.uniform(0, 512), dice.uniform(0, 512)),
            "colour": (
                np.clip(self.brightness + dice.normal(45 * distinctness), 20, 235),
                128 + tint.real,
                128 + tint.imag,
            ),
            "contrast": (contrast, contrast * self.colourfulness, contrast * self.colourfulness),
            "softness": self.softness * dice.spread(0.7, 1.5),
            "lights": self.lights
            * (1 + dice.normal(dice.spread(0.001, 0.025) * distinctness) * (self.frame_times - 0.5)),
        }
