"""The live view: ipycanvas and ipywidgets."""
