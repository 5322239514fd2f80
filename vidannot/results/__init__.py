"""What a run finds: the contents of `annotations.json` and `people.json`.

Times are seconds as a player shows them. Ends are exclusive. Frames count from 0.
Paths to pictures are relative to the output folder, with forward slashes.
"""

from .annotations import FORMAT_VERSION as FORMAT_VERSION
from .annotations import AlbumAnnotations as AlbumAnnotations
from .annotations import Annotations as Annotations
from .annotations import Box as Box
from .annotations import Camera as Camera
from .annotations import Colour as Colour
from .annotations import Company as Company
from .annotations import Content as Content
from .annotations import Editing as Editing
from .annotations import Evidence as Evidence
from .annotations import Face as Face
from .annotations import FirstAppearance as FirstAppearance
from .annotations import Link as Link
from .annotations import Log as Log
from .annotations import Look as Look
from .annotations import Method as Method
from .annotations import Origin as Origin
from .annotations import Person as Person
from .annotations import Photo as Photo
from .annotations import PhotoFace as PhotoFace
from .annotations import PhotoInfo as PhotoInfo
from .annotations import Scale as Scale
from .annotations import Scanner as Scanner
from .annotations import Shot as Shot
from .annotations import ShotSpan as ShotSpan
from .annotations import Sighting as Sighting
from .annotations import TextLine as TextLine
from .annotations import Track as Track
from .annotations import Transition as Transition
from .annotations import TransitionKind as TransitionKind
from .annotations import VideoAnnotations as VideoAnnotations
from .annotations import VideoInfo as VideoInfo
from .annotations import label_of as label_of
from .annotations import shot_id_of as shot_id_of
from .collection import Collection as Collection
from .collection import HiddenItem as HiddenItem
from .collection import Match as Match
from .collection import People as People
from .collection import Step as Step
from .collection import TableName as TableName
from .runs import Failure as Failure
from .runs import InputStatus as InputStatus
from .runs import Run as Run
from .runs import SkippedFile as SkippedFile
