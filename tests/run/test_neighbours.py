"""No run's results are mixed with another's, and none goes without a word."""

import json

import pytest
from conftest import snapshot, write_notebook

from shutbox.run import kernels


def study(path, name, value=1, finish="report.finish()"):
    code = f"""from shutbox.report.notebook import Report
report = Report("{name}", globals())
report.text("n", "{value}")
report.record(n={value})
{finish}"""
    path.parent.mkdir(exist_ok=True)
    return write_notebook(path, "size = 3", code)


def test_two_that_never_finish_are_refused_too(cli, tmp_path):
    both = [study(tmp_path / f"{file}.ipynb", "same", finish="") for file in "ab"]
    code, _, err = cli("run", *both, "--out", "A")
    assert code == 2 and "both save their results as same" in err and not snapshot(tmp_path / "A")


@pytest.mark.slow
def test_reports_whose_macros_clash_are_refused(cli, tmp_path):
    both = [study(tmp_path / f"{n}.ipynb", f"{n}_study", n) for n in (1, 2)]
    code, _, err = cli("run", *both, "--out", "A")
    assert code == 2 and r"1_study and 2_study both define the LaTeX macro \sbStudyN" in err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "name", "size", "said"),
    [
        ("x/copy", "first", 3, "n from A: copy now saves as first."),
        ("y/n", "second", 3, "x/n.ipynb from A: y/n.ipynb has the same file name."),
        ("x/m", "second", 4, "n from A: they were for size 3, and this run has size 4."),
        ("x/n", "first", 4, None),
    ],
)
def test_a_run_says_what_it_removes_and_why(cli, tmp_path, file, name, size, said):
    assert cli("run", study(tmp_path / "x/n.ipynb", "first"), "--out", "A")[0] == 0
    second = study(tmp_path / f"{file}.ipynb", name)
    code, _, err = cli("run", second, "-p", "size", size, "--out", "A")
    assert code == 0 and (f"Removed the results of {said}" in err if said else "Removed" not in err)
    saved = json.loads((tmp_path / "A/data" / name / "results.json").read_bytes())
    assert saved["parameters"] == {"size": size}


def test_a_kernel_keeps_its_profile_and_its_folders_as_they_are(cli, tmp_path, monkeypatch):
    (profile := tmp_path / "ipython" / "profile_default").mkdir(parents=True)
    (profile / "ipython_config.py").write_text("c.InteractiveShellApp.exec_lines = ['mine = 7']")
    monkeypatch.setenv("IPYTHONDIR", str(profile.parent))
    (scratch := tmp_path.parent / ("я" * 25)).mkdir(exist_ok=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    notebook = study(tmp_path / "a.ipynb", "a", finish="report.record(n=mine); report.finish()")
    assert cli("run", notebook, "--out", "x{prefix}")[0] == 0
    saved = json.loads((tmp_path / "x{prefix}/data/a/results.json").read_bytes())
    assert saved["results"] == {"n": 7}


def test_a_kernel_that_cannot_start_says_why(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "_LAUNCH", [kernels._LAUNCH[0], "-c", "import no_such_kernel"])
    code, _, err = cli("run", study(tmp_path / "a.ipynb", "a"))
    assert code == 1 and "could not start: ModuleNotFoundError: No module named 'no_such" in err
