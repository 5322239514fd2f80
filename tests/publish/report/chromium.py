"""The system's Chromium, kept off the network."""

import shutil

PROGRAM = shutil.which("chromium")


def launch(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    return playwright.chromium.launch(executable_path=PROGRAM, args=[*quiet, "--disable-gpu"])
