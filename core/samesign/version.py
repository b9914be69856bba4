"""The version of samesign."""

__version__ = "0.2.0"
