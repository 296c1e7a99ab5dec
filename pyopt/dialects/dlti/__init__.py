"""Attributes that describe a target: how it lays out data, and what its devices are."""

from pyopt.dialects.dlti.attributes import *
