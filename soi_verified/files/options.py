"""How numbers are read. This imports nothing slow, so that the commands start quickly."""

from enum import Enum


class ReadAs(Enum):
    DECIMAL = "decimal"
    FLOAT64 = "float64"
    FLOAT32 = "float32"
