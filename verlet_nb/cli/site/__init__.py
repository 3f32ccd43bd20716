"""`verlet-nb --site`: the lessons and the gallery as static files, with JupyterLite."""
