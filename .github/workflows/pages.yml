# Publishes the lessons and the gallery. First choose "GitHub Actions" in Settings > Pages > Source.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: python -m pip install ".[site]"
      - name: Fetch Pyodide, so that the site starts sooner and needs no other host
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=$(python -c "from jupyterlite_pyodide_kernel import constants as c; print(c.PYODIDE_VERSION)")
          gh release download "$version" --repo pyodide/pyodide --pattern "pyodide-$version.tar.bz2"
          tar -xjf "pyodide-$version.tar.bz2"
      - run: verlet-nb --site verlet-site --runtime pyodide
        env:
          VERLET_NB_LANGUAGE: ${{ vars.VERLET_NB_LANGUAGE }}  # English if it is not set
      - uses: actions/upload-pages-artifact@v5
        with:
          path: verlet-site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
