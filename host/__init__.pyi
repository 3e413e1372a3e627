from fuzzynose.data.dataset import Column as Column
from fuzzynose.data.dataset import Dataset as Dataset
from fuzzynose.data.dataset import Recipe as Recipe
from fuzzynose.data.reading import read_dataset as read_dataset
from fuzzynose.errors import DeviceError as DeviceError
from fuzzynose.errors import FuzzynoseError as FuzzynoseError
from fuzzynose.errors import InputError as InputError
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier as LAMDAClassifier
from fuzzynose.estimators.lamda.clusterer import LAMDAClusterer as LAMDAClusterer
from fuzzynose.estimators.trees.fgdt import FGDTClassifier as FGDTClassifier
from fuzzynose.estimators.trees.forest import FuzzyForestClassifier as FuzzyForestClassifier
from fuzzynose.estimators.trees.granulator import FuzzyGranulator as FuzzyGranulator
from fuzzynose.link.board import connect as connect
from fuzzynose.link.samples import Gap as Gap
from fuzzynose.link.samples import samples as samples
from fuzzynose.link.verify import verify as verify
from fuzzynose.model.file import Model as Model
from fuzzynose.rig.file import load_rig as load_rig
from fuzzynose.rig.model import Rig as Rig
from fuzzynose.rig.model import RigChannel as RigChannel
from fuzzynose.sim.ports import simulate as simulate
from fuzzynose.training.settings import Settings as Settings
from fuzzynose.training.train import train as train

__version__: str
