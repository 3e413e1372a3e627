"""For the root platformio.ini: trains a tree on simulated sensors, and writes one board's firmware."""

from pathlib import Path

import numpy as np
from SCons.Script import DefaultEnvironment

from fuzzynose import FGDTClassifier, Model
from fuzzynose.project.plan import plan_firmware
from fuzzynose.project.sources import MODEL, NOSE, write_project
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.file import load_rig, write_starter
from fuzzynose.sim.mox import MoxArray

env = DefaultEnvironment()
board = BOARDS[env["PIOENV"]]
folder = Path(env.subst("$PROJECT_SRC_DIR"), board.name)

array = MoxArray()
rows = [
    (label, kohm) for smell in ("coffee", "garlic", "wine") for label, kohm in array.sniff(smell) if label
]
labels, kohm = map(np.array, zip(*rows, strict=True))
tree = FGDTClassifier(random_state=0).fit(kohm, labels)
program = Model.from_estimator(tree, kohm, names=array.names, period_s=1).program
inputs = tuple(each.model_copy(update={"unit": "kohm"}) for each in program.inputs)

if not (folder / "nose.toml").exists():
    write_starter(folder / "nose.toml", board)
rig = load_rig(folder / "nose.toml")
write_project(plan_firmware(board, program.model_copy(update={"inputs": inputs}), rig), folder)
env.Replace(SRC_FILTER=[f"+<{board.name}/src/>"])
env.Append(CPPPATH=[str(folder / NOSE), str(folder / MODEL)])
