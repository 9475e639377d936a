"""Calls the lab (lab/lab.c). Arrays go by their addresses, so that NumPy's and PyTorch's both serve."""

import ctypes
from pathlib import Path

LEADS = 15
WINDOW_LEADS = 9
AROUND_LEAD = 10
EVIDENCE = 96
CELL = 4
TILE = 16
T_ONE = 1024


def finding_layouts(width: int, height: int) -> dict[str, tuple[tuple[int, ...], str]]:
    """The shape and type of each array of LabFindings, in its order."""
    cells = tuple((side + TILE - 1) // TILE * TILE // CELL for side in (height, width))
    return {
        "evidence": ((LEADS, *cells, EVIDENCE), "uint8"),
        "samples": ((LEADS, *cells, 2 * CELL * CELL), "uint8"),
        "motion": ((LEADS, *cells, 2), "int16"),
        "present": ((LEADS, *cells, 1), "uint8"),
        "draft": ((1, *cells, CELL * CELL), "uint8"),
    }


class Lab:
    """The `best` preset for 4:2:0 pictures of one even size. `options` are those of the interpolator."""

    def __init__(self, library: Path, cuda: bool, width: int, height: int, options: str = "") -> None:
        self.width, self.height = width, height
        self._library = ctypes.CDLL(str(library.resolve()))
        self._library.lab_create.restype = ctypes.c_void_p
        self._library.lab_error.restype = ctypes.c_char_p
        error = ctypes.create_string_buffer(4096)
        self._lab = ctypes.c_void_p(self._library.lab_create(cuda, width, height, options.encode(), error))
        if not self._lab:
            raise RuntimeError(error.value.decode())

    def close(self) -> None:
        self._library.lab_destroy(self._lab)

    def _check(self, status: int) -> None:
        if status:
            raise RuntimeError(self._library.lab_error(self._lab).decode())

    def render(self, scene: int, textures: int, frames: int, motion: int) -> None:
        self._check(self._library.lab_render(self._lab, *map(ctypes.c_void_p, (scene, textures, frames, motion))))

    def draw(self, sources: int, outer: tuple[bool, bool], t: int, picture: int, findings: list[int]) -> None:
        """Draws between the middle two of four pictures. `outer` says whether the first and last exist."""
        addresses = (ctypes.c_void_p * len(findings))(*findings)
        self._check(
            self._library.lab_draw(self._lab, ctypes.c_void_p(sources), *outer, t, ctypes.c_void_p(picture), addresses)
        )
