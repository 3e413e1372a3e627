"""The sizes past which input is refused."""

MAX_SENSORS = 256
MAX_FEATURES = 256
MAX_CLASSES = 255
MAX_ROWS = 50_000_000
MAX_NAME_BYTES = 120  # of a class or sensor, in UTF-8
LABEL_BYTES = 32  # of the name of a class taught on a board, with its final NUL
