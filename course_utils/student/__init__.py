"""All that ships to students. Imports here are relative: a release packs this under another name."""
