import nbclient
import nbformat
from conftest import EXAMPLES, run_thalweg


def test_notebook_reproduces_cod_study(tmp_path):
    notebook = nbformat.read(EXAMPLES / "cod.ipynb", as_version=4)
    save_statement = f"study.save({str(tmp_path / 'notebook')!r})"
    notebook.cells.append(nbformat.v4.new_code_cell(save_statement))
    nbclient.execute(notebook, cwd=str(EXAMPLES), timeout=600)

    run_thalweg("study", EXAMPLES / "cod.toml", "--out", tmp_path / "command")
    for name in ("metrics.csv", "predictions.csv", "shap.csv"):
        assert (tmp_path / "notebook" / name).read_text() == (
            tmp_path / "command" / name
        ).read_text()
    cell_outputs = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("<iframe" in data.get("text/html", "") for data in cell_outputs) == 3
    assert sum("image/png" in data for data in cell_outputs) == 1
