"""Executes the notebooks in place, and writes figures/ and data/outputs/.

python notebooks/rebuild.py        # all of them
python notebooks/rebuild.py 3 05   # only these
"""

import argparse
import sys
from pathlib import Path
from time import perf_counter

import nbformat
import papermill

FOLDER = Path(__file__).resolve().parent
WRITES = {"figures": "figures", "outputs": "data/outputs"}


def rebuild(path: Path, writes: dict[str, str] = WRITES) -> None:
    """A notebook that fails stays as it was."""
    declared = papermill.inspect_notebook(path)
    parameters = {name: folder for name, folder in writes.items() if name in declared}
    notebook = papermill.execute_notebook(path, None, parameters, cwd=FOLDER, progress_bar=False)
    nbformat.write(stripped(notebook), path)


def stripped(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Without what differs from run to run. Warnings and download logs hold paths, so they go to stderr."""
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec, "language_info": {"name": "python"}}
    notebook.cells = [cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.tags]
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.tags else {}
    for count, cell in enumerate((cell for cell in notebook.cells if cell.cell_type == "code"), 1):
        sys.stderr.writelines(output.text for output in cell.outputs if output.get("name") == "stderr")
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for counted in (cell, *(output for output in cell.outputs if "execution_count" in output)):
            counted.execution_count = count
    return notebook


def main() -> None:
    notebooks = {int(path.name[:2]): path for path in sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("numbers", nargs="*", type=int, help="the notebooks to run; by default all")
    numbers = parser.parse_args().numbers or list(notebooks)
    if unknown := [number for number in numbers if number not in notebooks]:
        parser.error(f"There is no notebook {unknown[0]}. They run from 0 to {max(notebooks)}.")
    for number in numbers:
        started = perf_counter()
        rebuild(notebooks[number])
        print(f"{notebooks[number].name}: {perf_counter() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main()
