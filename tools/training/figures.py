"""Jointed figures on two or four legs, whose limbs swing."""

import numpy as np
from numpy.typing import NDArray

from layers import Look, Pattern, Pose, Track, layer, ripples
from stage import Stage


class Figure:
    def __init__(self, stage: Stage) -> None:
        self.stage, dice = stage, stage.dice
        self.height = dice.spread(45, 520) * stage.zoom
        self.girth = self.height * dice.spread(0.028, 0.065)
        self.pace = dice.spread(0.15, 0.9)
        # The tip of a limb stays within what the search for strays can reach, more or less.
        self.swing = min(dice.uniform(0.2, 0.8), dice.spread(8, 48) * stage.zoom / (0.5 * self.height * self.pace))
        self.parallax = 1 if dice.chance(0.55) else dice.uniform(0, 0.5)  # the camera may follow it
        self.parts: list[NDArray[np.void]] = []

    def material(self) -> Look:
        dice = self.stage.dice
        return self.stage.look(dice.spread(1, 8)) | {
            "rounding": 1,
            "shading": dice.normal(0.22) - 0.1,
            "roughness": self.girth * dice.spread(0.02, 0.2),
        }

    def bone(self, joint: Track, direction: Track, length: float, girth: float, look: Look) -> Track:
        """Adds a part that reaches from a joint, and returns its far end."""
        dice = self.stage.dice
        own: Look = {"taper": dice.uniform(-0.3, 0.05), "texture_shift": (dice.uniform(0, 512), dice.uniform(0, 512))}
        if girth > 6 and dice.chance(0.6):
            own["waves"] = ripples(dice, 2 * girth, dice.spread(0.05, 1) * self.stage.zoom)
        pose = Pose(joint + direction * length / 2, direction / 1j, dice.vector(0.03 * self.pace) * self.stage.times)
        self.parts.append(layer(self.stage.filmed(pose, self.parallax), (girth, length / 2 + 0.7 * girth), look | own))
        return joint + direction * length

    def swinging(self, direction: Track, bend: float, share: float, phase: float) -> Track:
        angle = bend + share * self.swing * np.sin(self.pace * self.stage.times + phase)
        return np.asarray(direction * np.exp(1j * angle), np.complex128)

    def limb(
        self, joint: Track, direction: Track, length: float, girth: float, looks: list[Look]
    ) -> tuple[Track, Track]:
        """Three bones. Returns the tip and its direction."""
        dice = self.stage.dice
        phase = dice.uniform(0, 7)
        for look, share, thinning in zip(looks, (0.44, 0.42, 0.14), (1, 0.72, 0.62), strict=True):
            direction = self.swinging(direction, dice.normal(0.4), dice.uniform(0.5, 1), phase)
            joint = self.bone(joint, direction, share * length, girth * thinning, look)
            phase += dice.uniform(0, 1.5)
        return joint, direction

    def tool(self, hand: Track, direction: Track, look: Look) -> None:
        """A stick, or a racket."""
        dice = self.stage.dice
        direction = self.swinging(direction, dice.normal(), 0.7, dice.uniform(0, 7))
        stroke = max(self.height * dice.spread(0.004, 0.012), 0.6)
        thin: Look = {**look, "roughness": 0}
        end = self.bone(hand, direction, self.height * dice.uniform(0.12, 0.3), stroke, thin)
        if dice.chance(0.5):
            ring: Look = {**thin, "pattern": Pattern.RING, "stroke": stroke}
            self.bone(end + direction * 0.05 * self.height, direction, 0.1 * self.height, 0.07 * self.height, ring)

    def layers(self) -> list[NDArray[np.void]]:
        stage, dice, height = self.stage, self.stage.dice, self.height
        skin, top, bottom = self.material(), self.material(), self.material()
        on_four = dice.chance(0.3)
        if on_four and dice.chance(0.7):
            top = bottom = skin
        velocity = dice.vector(stage.speed * dice.spread(0.2, 1) * min(self.parallax + 0.3, 1))
        bounce = 0.02j * height * self.swing * np.sin(2 * self.pace * stage.times + dice.uniform(0, 7))
        hips = stage.path(stage.anywhere(), complex(velocity.real, 0.4 * velocity.imag)) + bounce
        down = 1j * stage.turning(
            dice.uniform(0, 7) if dice.chance(0.25) else dice.normal(0.2), 0.05 * self.pace * self.swing
        )
        spine = self.swinging(down * (1j if on_four else -1), 0, 0.15, dice.uniform(0, 7))
        neck = self.bone(hips, spine, height * (0.45 if on_four else 0.3), self.girth * dice.uniform(1.7, 2.6), top)
        self.bone(
            neck + spine * 0.07 * height,
            self.swinging(spine, dice.normal(0.3), 0.4, 0),
            0.06 * height,
            0.06 * height,
            skin,
        )
        for side in (-1, 1):
            aside = side * 1j * down * self.girth * dice.uniform(0, 1.5)
            shin = skin if dice.chance(0.4) else bottom
            self.limb(hips + aside, down, 0.5 * height, self.girth * 1.15, [bottom, shin, self.material()])
            reach = down if on_four else down * np.exp(1j * dice.normal(0.7))
            hand = self.limb(neck + aside, reach, 0.42 * height, self.girth * 0.85, [top, skin, skin])
            if not on_four and dice.chance(0.2):
                self.tool(*hand, self.material())
        if on_four:
            self.limb(hips, -spine, 0.3 * height, self.girth * 0.5, [skin] * 3)
        return [self.parts[i] for i in dice.generator.permutation(len(self.parts))]
