"""Hands the release settings in settings.ini to setuptools."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import setup

config = ConfigParser()
config.read(Path(__file__).with_name("settings.ini"), encoding="utf-8")
settings = config.defaults()


def lines(value: str) -> list[str]:
    return value.strip().splitlines()


setup(
    version=settings["version"],
    license_expression=settings["license"],
    keywords=settings["keywords"].split(", "),
    python_requires=f">={settings['min_python']}",
    install_requires=lines(settings["requirements"]),
    extras_require={
        name: lines(value)
        for name, value in config["extras"].items()
        if name not in settings
    },
    entry_points={"console_scripts": lines(settings["console_scripts"])},
)
